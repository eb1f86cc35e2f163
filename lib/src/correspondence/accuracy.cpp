#include "correspondence/accuracy.hpp"

#include <algorithm>

namespace epitome {
namespace {

double ratio(std::size_t part, std::size_t whole) {
    return static_cast<double>(part) / static_cast<double>(std::max<std::size_t>(whole, 1));
}

}  // namespace

void detail::Scorer::add(ElementPair pair) {
    if (std::ranges::binary_search(truth_->undecided, pair)) {
        return;
    }
    ++proposed_;
    hits_ += std::ranges::binary_search(truth_->pairs, pair) ? 1 : 0;
}

Accuracy detail::Scorer::accuracy() const {
    return {ratio(hits_, proposed_), ratio(hits_, truth_->size),
            ratio(2 * hits_, proposed_ + truth_->size)};
}

std::vector<std::pair<char const*, double>> figures_of(std::optional<Accuracy> const& accuracy) {
    std::vector<std::pair<char const*, double>> figures;
    if (accuracy) {
        figures = {
            {"precision", accuracy->precision}, {"recall", accuracy->recall}, {"f1", accuracy->f1}};
    }
    if (accuracy && accuracy->kendall_tau) {
        figures.emplace_back("kendall_tau", *accuracy->kendall_tau);
    }
    return figures;
}

Accuracy accuracy_of(CorrespondenceView kept, Reference const& truth) {
    detail::Scorer scorer(truth);
    for (Element source = 0; source < std::ssize(kept); ++source) {
        if (kept[source] != unmatched) {
            scorer.add({source, kept[source]});
        }
    }
    return scorer.accuracy();
}

}  // namespace epitome
