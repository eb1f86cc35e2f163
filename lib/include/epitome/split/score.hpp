/// How closely the parts of a split resemble the whole table, whoever made the split.
///
/// Every measure has a bounded cost. Past its budget it is estimated from a seeded sample, says so
/// and gives its standard error. No result depends on the threads or the vector width.
/// docs/reference/measures.md defines each measure.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "epitome/core/execution.hpp"
#include "epitome/core/matrix.hpp"
#include "epitome/split/labels.hpp"

namespace epitome {

struct ScoreOptions {
    /// Any of `measure_names()`.
    std::vector<std::string> measures = {"energy_ratio", "mean_gap"};
    bool exact = false;            ///< Forbids estimates, except the energy test's shuffles.
    bool random_baseline = false;  ///< Fills `Measurement::random`.
    std::uint64_t seed = 0;        ///< Of the samples and the random splits.
    Execution execution = {};
    /// Empty, or a code from 0 per row. Random splits and the energy test then shuffle whole
    /// groups, and each part keeps its number of them. A group in several parts counts in each.
    std::span<std::int32_t const> groups = {};
    /// Whether the job on a table leaves out its search for copies in different parts.
    bool frees_copies = false;
};

struct Measurement {
    std::string name;
    double value = 0;  ///< Always finite.

    /// Empty for an exact value. For an estimate, what it rests on, such as "2048 of 50000 rows".
    std::string sample = {};
    double standard_error = 0;

    /// Each part's own figure, where `value` is that of the worst part; otherwise empty.
    std::vector<double> by_part = {};

    /// The mean value of a few random splits with as many rows, or groups, in each part.
    std::optional<double> random = {};

    [[nodiscard]] bool exact() const { return sample.empty(); }
};

struct Score {
    std::vector<std::size_t> sizes;
    std::vector<Measurement> measurements;  ///< In the order asked for.

    /// Throws InputError if that measure was not asked for.
    [[nodiscard]] Measurement const& at(std::string_view name) const;
};

/// `points` must be finite, and may have no columns. `labels` gives each row a part from 0, with
/// at least two parts and none empty. Throws InputError otherwise.
[[nodiscard]] Score score(Points points, LabelsView labels, ScoreOptions const& options = {});

/// Throws InputError for a measure that is unknown, or that cannot take so many parts.
void check_score(std::size_t parts, ScoreOptions const& options);

[[nodiscard]] std::vector<std::string> measure_names();

/// One line on what a measure is and which way is better, for help texts and summaries.
[[nodiscard]] std::string_view measure_description(std::string_view name);

/// Returns a finite figure for a valid split.
using SplitMeasure = std::function<double(Points points, LabelsView labels)>;

/// `description` is one line on what the measure is and which way is better.
void add_measure(std::string name, std::string description, SplitMeasure measure);

}  // namespace epitome
