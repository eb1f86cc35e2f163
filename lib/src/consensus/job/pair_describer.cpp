#include <algorithm>
#include <numeric>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "epitome/jobs/consensus_job.hpp"

namespace epitome {
namespace {

/// With all rivals listed, an element in n pairs would fill the output with n² of them.
constexpr std::size_t most_rivals_named = 5;

Element end_of(ConsensusPair const& pair, int side) {
    return side == 0 ? pair.source : pair.target;
}

auto likeliest_first(std::vector<ConsensusPair> const& pairs) {
    return [&pairs](std::size_t pair) { return std::pair(-pairs[pair].probability, pair); };
}

}  // namespace

PairDescriber::PairDescriber(ConsensusReport const& report) : report_(report) {
    auto const& pairs = report.result.pairs;
    for (int const side : {0, 1}) {
        auto& starts = starts_[side];
        starts.resize((side == 0 ? report.sources : report.targets).size() + 1);
        for (auto const& pair : pairs) {
            ++starts[end_of(pair, side)];
        }
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        auto& ranked = ranked_[side];
        ranked.resize(pairs.size());
        for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
            ranked[--starts[end_of(pairs[pair], side)]] = pair;
        }
        for (std::size_t element = 0; element + 1 < starts.size(); ++element) {
            std::ranges::sort(ranked.begin() + starts[element],
                              ranked.begin() + starts[element + 1], {}, likeliest_first(pairs));
        }
    }
}

DescribedPair PairDescriber::operator()(std::size_t pair) const {
    auto const& pairs = report_.result.pairs;
    auto const& [source, target, probability, kept, verdict] = pairs[pair];
    DescribedPair described{report_.sources[source], report_.targets[target], probability, kept,
                            verdict};
    for (auto const input : report_.result.proposers(pair)) {
        described.proposers.push_back(report_.inputs[input].label);
    }
    std::ranges::sort(described.proposers);

    std::vector<std::size_t> rivals;
    std::size_t rival_count = 0;
    for (int const side : {0, 1}) {
        auto const element = end_of(pairs[pair], side);
        auto const first = ranked_[side].begin() + starts_[side][element];
        auto const count = starts_[side][element + 1] - starts_[side][element];
        std::remove_copy(first, first + std::min(count, most_rivals_named + 1),
                         std::back_inserter(rivals), pair);
        rival_count += count - 1;
    }
    std::ranges::sort(rivals, {}, likeliest_first(pairs));
    rivals.resize(std::min(rivals.size(), most_rivals_named));
    for (auto const rival : rivals) {
        described.rivals.push_back(
            fmt::format("{} -> {} ({:.2f})", report_.sources[pairs[rival].source],
                        report_.targets[pairs[rival].target], pairs[rival].probability));
    }
    if (rival_count > rivals.size()) {
        described.rivals.push_back(fmt::format("{} more", rival_count - rivals.size()));
    }
    return described;
}

}  // namespace epitome
