/// The median of named correspondences: what `epitome median` and Python's `median` do, but for
/// reading and writing. examples/cpp/merge_alignments.cpp shows a whole program.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "epitome/jobs/named_problem.hpp"
#include "epitome/jobs/numbered_problem.hpp"
#include "epitome/jobs/options.hpp"
#include "epitome/median/distance.hpp"
#include "epitome/ranking/ranking_median.hpp"

namespace epitome {

struct MedianRequest {
    NamedProblem problem = {};
    /// Its attributes and graphs are taken from `problem`. An empty distance is the usual one for
    /// rankings if the options or any `RankingRows` show that they are meant, and else hamming.
    MedianOptions options = {.distance = ""};

    /// If set, it takes the place of `options.distance`. It sees the elements' numbers.
    std::optional<DistanceFunctions> own_distance = {};

    /// Called once the elements have their numbers, before the long work. It may throw to cancel.
    std::function<void(NumberedProblem const&)> on_numbered = {};
};

/// How the inputs count.
[[nodiscard]] Options options_of(NamedProblem& problem);

/// Whether the options are for rankings with ties and unranked items.
[[nodiscard]] bool asks_for_rankings(MedianOptions const& options);

/// The objective and the method.
[[nodiscard]] Options options_of(MedianOptions& options);

struct CorrespondenceReport {
    std::size_t pairs = 0;
    /// Against the reference, if there is one. An input is scored as it came, with the pairs that
    /// were dropped.
    std::optional<Accuracy> accuracy = {};
};

struct MedianPair {
    std::string source;
    std::string target;
    double votes = 0;      ///< The weight of the inputs that have this pair.
    bool certain = false;  ///< Whether it is proved to be in every optimal median.
};

struct RankedItem {
    Element item;  ///< A source of the problem, whose target is its position.
    /// The weight of the inputs that prefer it to the next item, less that of those that prefer the
    /// next. It is 0 for the last.
    double margin = 0;
};

struct MedianReport {
    NumberedProblem problem;  ///< It has the name of each number in `result`.
    MedianResult result = {};

    CorrespondenceReport median = {};
    std::vector<CorrespondenceReport> inputs = {};  ///< In the order of the problem's `origins`.
    Weight input_count = 0;                         ///< A row with a count counts that often.
    std::size_t dropped_pairs = 0;

    std::vector<Message> warnings = {};  ///< Those of `problem` come first.
    double seconds_to_number = 0;

    std::string distance = {};             ///< The one that was used.
    std::vector<RankedItem> ranking = {};  ///< Best first, under a distance of rankings.

    /// The median by names, in the order of its sources.
    [[nodiscard]] std::vector<MedianPair> pairs() const;
};

/// Throws InputError where the data and the options do not fit each other.
[[nodiscard]] MedianReport run_median(MedianRequest request);

}  // namespace epitome
