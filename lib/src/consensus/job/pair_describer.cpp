#include "consensus/job/pair_describer.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/parallel.hpp"

namespace epitome::detail {
namespace {

Element end_of(ConsensusPair const& pair, std::size_t side) {
    return side == 0 ? pair.source : pair.target;
}

}  // namespace

PairDescriber::PairDescriber(ConsensusReport const& report, Execution const& execution)
    : report_(report),
      are_inputs_sorted_(std::ranges::is_sorted(report.inputs, {}, &ConsensusInput::label)) {
    auto const& pairs = report.result.pairs;
    parallel_for(2, execution, [&](std::size_t side, int) {
        auto& starts = starts_[side];
        starts.assign((side == 0 ? report.sources : report.targets).size() + 1, 0);
        for (auto const& pair : pairs) {
            ++starts[end_of(pair, side)];
        }
        LargeVector<Keyed> room(std::ranges::max(starts));
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        auto& ranked = ranked_[side];
        ranked.resize(pairs.size());
        for (auto pair = pairs.rbegin(); pair != pairs.rend(); ++pair) {
            ranked[--starts[end_of(*pair, side)]] = {
                ~std::bit_cast<std::uint64_t>(pair->probability),
                key_of_pair(pair->source, pair->target)};
        }
        for (std::size_t element = 0; element + 1 < starts.size(); ++element) {
            sort_by_key({ranked.data() + starts[element], ranked.data() + starts[element + 1]},
                        room);
        }
    });
}

void PairDescriber::list_proposers(std::size_t pair, std::vector<std::string_view>& labels) const {
    labels.clear();
    for (auto const input : report_.result.proposers(pair)) {
        labels.emplace_back(report_.inputs[input].label);
    }
    if (!are_inputs_sorted_) {
        std::ranges::sort(labels);
    }
}

std::vector<Rivals> PairDescriber::rivals_of(std::span<std::size_t const> pairs) const {
    auto const& all = report_.result.pairs;
    for (auto const pair : pairs) {
        auto const target = all[pair].target;
        __builtin_prefetch(&ranked_[1][starts_[1][target]]);
        __builtin_prefetch(&ranked_[1][starts_[1][target + 1] - 1]);
        report_.targets.prefetch(target);
    }
    std::vector<Rivals> found(pairs.size());
    std::ranges::transform(pairs, found.begin(),
                           [&](auto pair) { return merge_rivals(all[pair]); });
    for (auto const& rivals : found) {
        for (auto const& rival : std::span(rivals.named).first(rivals.named_count)) {
            report_.sources.prefetch(rival.source);
            report_.targets.prefetch(rival.target);
        }
    }
    return found;
}

Rivals PairDescriber::merge_rivals(ConsensusPair const& pair) const {
    auto const at = [&](std::size_t side) {
        auto const* const start = &starts_[side][end_of(pair, side)];
        return std::span(ranked_[side]).subspan(start[0], start[1] - start[0]);
    };
    auto a = at(0);
    auto b = at(1);
    Rivals rivals{.others = a.size() + b.size() - 2};
    while (rivals.others > 0 && rivals.named_count < Rivals::most_named) {
        bool const takes_b = a.empty() || (!b.empty() && std::pair(b[0].key, b[0].value) <
                                                             std::pair(a[0].key, a[0].value));
        Keyed const next = takes_b ? b[0] : a[0];
        (takes_b ? b : a) = (takes_b ? b : a).subspan(1);
        if (next.value != key_of_pair(pair.source, pair.target)) {
            rivals.named[rivals.named_count++] = {static_cast<Element>(next.value >> 32),
                                                  static_cast<Element>(next.value),
                                                  std::bit_cast<double>(~next.key)};
            --rivals.others;
        }
    }
    return rivals;
}

void PairDescriber::append_entry(std::string& text, Rivals const& rivals, std::size_t entry) const {
    if (entry == rivals.named_count) {
        text += std::to_string(rivals.others);
        text += " more";
        return;
    }
    auto const append_element = [&](std::size_t side, Element element) {
        (side == 0 ? report_.sources : report_.targets).append_to(text, element);
        if (report_.has_labels() && !report_.labels[side][element].empty()) {
            text += " [" + report_.labels[side][element] + ']';
        }
    };
    auto const& rival = rivals.named[entry];
    append_element(0, rival.source);
    text.append(" -> ", 4);
    append_element(1, rival.target);
    text += ' ';
    text += '(';
    append_probability(text, rival.probability, 2);
    text += ')';
}

void append_probability(std::string& text, double probability, int decimals) {
    std::array<char, 11> digits = {'0', '.'};
    std::uint32_t scale = 1;
    for (int place = 0; place < decimals; ++place) {
        scale *= 10;
    }
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): a probability is never negative.
    auto rest = static_cast<std::uint32_t>(probability * scale + 0.5);
    for (int place = decimals + 1; place > 1; --place, rest /= 10) {
        digits[place] = static_cast<char>('0' + rest % 10);
    }
    digits[0] = static_cast<char>('0' + rest);
    text.append(digits.data(), decimals + 2);
}

}  // namespace epitome::detail
