#include "median/distances/poll.hpp"

#include <algorithm>
#include <vector>

namespace epitome::detail {
namespace {

/// Longer rows are sorted and searched; shorter ones are quicker to scan.
constexpr std::size_t longest_scanned_row = 64;

}  // namespace

Poll::Poll(Objective const& objective, MatrixView<Element> answers, std::size_t choices,
           Execution const& execution) {
    auto const weights = objective.inputs().weights();
    std::vector<std::int32_t> votes(choices + 1);  // Shifted by one for `unmatched`.
    std::vector<Element> given(answers.rows());
    entries_.reserve(answers.columns(), answers.columns() * std::min(answers.rows(), choices + 1));
    for (std::size_t question = 0; question < answers.columns(); ++question) {
        std::size_t count = 0;
        for (std::size_t const k : objective.order()) {
            Element const answer = answers(k, question);
            given[count] = answer;
            count += votes[answer + 1] == 0 ? 1 : 0;
            votes[answer + 1] += static_cast<std::int32_t>(weights[k]);
        }
        auto const distinct = std::span(given).first(count);
        if (count > longest_scanned_row) {
            std::ranges::sort(distinct);
        }
        for (Element const answer : distinct) {
            entries_.add({answer, votes[answer + 1]});
            votes[answer + 1] = 0;
        }
        entries_.end_row();
        report_item(execution, question, answers.columns());
    }
}

Weight Poll::votes(std::size_t question, Element answer) const {
    auto const row = entries_[question];
    auto const found = row.size() > longest_scanned_row
                           ? std::ranges::lower_bound(row, answer, {}, &Entry::answer)
                           : std::ranges::find(row, answer, &Entry::answer);
    return found != row.end() && found->answer == answer ? found->votes : 0;
}

}  // namespace epitome::detail
