#include <algorithm>
#include <mutex>

#include "epitome/median/hamming.hpp"
#include "median/exact/tally.hpp"

namespace epitome {
namespace {

std::vector<Weight> sods_of(CorrespondenceSet const& inputs, detail::Ballots const& ballots,
                            Sides sides, Execution const& execution) {
    std::vector<Weight> sods(ballots.size(), detail::sod_of_nothing(inputs, sides));
    std::mutex sods_mutex;
    auto const subtract_gains = [&](detail::VoteTally& tally, std::size_t first, std::size_t last) {
        std::vector<Weight> gains(ballots.size());
        while (first < last) {
            std::size_t const size = tally.count_from(first);
            for (std::size_t ballot = 0; ballot < ballots.size(); ++ballot) {
                for (std::size_t column = 0; column < size; ++column) {
                    gains[ballot] += tally.gain(ballot, column);
                }
            }
            first += size;
        }
        std::scoped_lock const lock(sods_mutex);
        std::ranges::transform(sods, gains, sods.begin(), std::minus{});
    };
    detail::tally_chunks(ballots, {inputs, {.sides = sides}}, inputs.sources(), execution,
                         subtract_gains);
    return sods;
}

}  // namespace

std::vector<Weight> hamming_sods(CorrespondenceSet const& inputs, Sides sides,
                                 Execution const& execution) {
    detail::Ballots const ballots(inputs);
    std::vector<Weight> const of_ballot = sods_of(inputs, ballots, sides, execution);
    std::vector<Weight> sods(inputs.size());
    std::ranges::transform(ballots.ballot_of_input, sods.begin(),
                           [&](std::size_t ballot) { return of_ballot[ballot]; });
    return sods;
}

}  // namespace epitome
