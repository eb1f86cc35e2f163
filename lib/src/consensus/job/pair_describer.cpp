#include "consensus/job/pair_describer.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "consensus/candidates.hpp"
#include "core/parallel.hpp"
#include "correspondence/name_text.hpp"

namespace epitome::detail {
namespace {

/// The pairs of an element that has no more are compared anew for each of them.
constexpr std::size_t most_pairs_unranked = 12;

/// Less for the likelier of two pairs, and else for the earlier.
unsigned __int128 standing_of(std::span<ConsensusPair const> pairs, std::uint32_t pair) {
    return static_cast<unsigned __int128>(~std::bit_cast<std::uint64_t>(pairs[pair].probability))
               << 64 |
           pair;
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
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        pairs_[side].resize(pairs.size());
        for (auto pair = static_cast<std::uint32_t>(pairs.size()); pair-- > 0;) {
            pairs_[side][--starts[end_of(pairs[pair], side)]] = pair;
        }
        for (std::size_t element = 0; element + 1 < starts.size(); ++element) {
            std::span const own(pairs_[side].data() + starts[element],
                                pairs_[side].data() + starts[element + 1]);
            if (own.size() > most_pairs_unranked) {
                std::ranges::partial_sort(
                    own, own.begin() + Rivals::most_named + 1, {},
                    [&](std::uint32_t pair) { return standing_of(pairs, pair); });
            }
        }
    });
}

std::vector<std::string_view> PairDescriber::labels_of(std::size_t coalition) const {
    auto const& inputs = report_.result.coalitions[coalition];
    std::vector<std::string_view> labels(inputs.size());
    std::ranges::transform(inputs, labels.begin(),
                           [&](auto k) -> auto& { return report_.inputs[k].label; });
    if (!are_inputs_sorted_) {
        std::ranges::sort(labels);
    }
    return labels;
}

inline std::span<std::uint32_t const> PairDescriber::pairs_at(std::size_t side,
                                                              ConsensusPair const& pair) const {
    auto const* const start = &starts_[side][end_of(pair, side)];
    auto const count = start[1] - start[0];
    return {&pairs_[side][start[0]], count > most_pairs_unranked ? Rivals::most_named + 1 : count};
}

std::vector<Rivals> PairDescriber::rivals_of(std::span<std::size_t const> pairs) const {
    // Each loop fetches what the next one reads.
    auto const& all = report_.result.pairs;
    for (auto const pair : pairs) {
        __builtin_prefetch(&starts_[1][all[pair].target]);
        report_.targets.prefetch_place(all[pair].target);
    }
    for (auto const pair : pairs) {
        __builtin_prefetch(pairs_at(1, all[pair]).data());
        report_.targets.prefetch(all[pair].target);
    }
    for (auto const pair : pairs) {
        for (auto const rival : pairs_at(1, all[pair])) {
            __builtin_prefetch(&all[rival].source);
            __builtin_prefetch(&all[rival].probability);
        }
    }
    std::vector<Rivals> found(pairs.size());
    std::ranges::transform(pairs, found.begin(), [&](auto pair) { return rank_rivals(pair); });
    for (auto const& rivals : found) {
        for (auto const rival : std::span(rivals.named).first(rivals.named_count)) {
            report_.sources.prefetch(all[rival].source);
            report_.targets.prefetch(all[rival].target);
        }
    }
    return found;
}

/// A rival's place is the number of those before it, which takes no branch to find.
Rivals PairDescriber::rank_rivals(std::size_t pair) const {
    auto const& all = report_.result.pairs;
    std::array<unsigned __int128, 2 * most_pairs_unranked> standings;
    std::size_t count = 0;
    Rivals rivals{};
    for (std::size_t const side : {0, 1}) {
        auto const element = end_of(all[pair], side);
        rivals.others += starts_[side][element + 1] - starts_[side][element] - 1;
        for (auto const rival : pairs_at(side, all[pair])) {
            (side == 0 ? report_.targets : report_.sources)
                .prefetch_place(end_of(all[rival], 1 - side));
            standings[count] = standing_of(all, rival);
            count += rival != pair ? 1 : 0;
        }
    }
    for (auto const own : std::span(standings).first(count)) {
        std::size_t place = 0;
        for (auto const other : std::span(standings).first(count)) {
            place += other < own ? 1 : 0;
        }
        rivals.named[std::min(place, Rivals::most_named)] = static_cast<std::uint32_t>(own);
    }
    rivals.named_count = std::min(count, Rivals::most_named);
    rivals.others -= rivals.named_count;
    return rivals;
}

void PairDescriber::append_entry(TextBuffer& text, Rivals const& rivals, std::size_t entry) const {
    if (entry == rivals.named_count) {
        fmt::format_int const digits(rivals.others);
        text += {digits.data(), digits.size()};
        text += " more";
        return;
    }
    auto const& rival = report_.result.pairs[rivals.named[entry]];
    for (std::size_t const side : {0, 1}) {
        auto const element = end_of(rival, side);
        append_name(text, side == 0 ? report_.sources : report_.targets, element);
        if (report_.has_labels() && !report_.labels[side][element].empty()) {
            text += " [" + report_.labels[side][element] + ']';
        }
        text += side == 0 ? std::string_view(" -> ") : std::string_view(" (");
    }
    append_probability<2>(text, rival.probability);
    text += ')';
}

}  // namespace epitome::detail
