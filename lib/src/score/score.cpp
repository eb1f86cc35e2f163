#include "epitome/split/score.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <limits>
#include <numeric>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "core/registry.hpp"
#include "epitome/core/error.hpp"
#include "epitome/core/random.hpp"
#include "geometry/point_checks.hpp"
#include "score/coded_score.hpp"
#include "score/measures/measures.hpp"
#include "score/measures/shuffles.hpp"

namespace epitome {
namespace {

using detail::Divergence;
using detail::Figures;
using detail::SharedPasses;
using detail::Splits;

constexpr std::size_t usual_max_parts = 10'000;

struct Measure {
    std::string name;
    std::string description;
    std::function<Figures(Splits const&, SharedPasses&)> measure;
    double effort;  ///< Roughly its share of the time, for the progress reports.
    std::size_t max_parts = usual_max_parts;
    bool (*takes_codes)(Splits const&) = nullptr;  ///< Null for never.
};

template <Divergence which>
Figures divergence(Splits const& splits, SharedPasses& passes) {
    return detail::divergence(splits, passes.densities(), which);
}

detail::Registry<Measure>& measures() {
    static detail::Registry<Measure> registry(
        "measure",
        {
            {"energy_ratio", "worst part's energy distance to the whole; 0 is perfect, 1 is chance",
             [](Splits const& splits, SharedPasses& passes) {
                 return detail::energy_ratio(splits, passes.energies());
             },
             100, usual_max_parts, [](Splits const& splits) { return !has_exact_energy(splits); }},
            {"mean_gap", "largest gap in a column's mean, in standard deviations; lower is better",
             detail::mean_gap, 1, std::numeric_limits<std::size_t>::max(),
             [](Splits const&) { return true; }},
            {"hausdorff", "mean distance to the nearest row of another part; lower is better",
             detail::hausdorff, 10},
            {"hmp_divergence",
             "mean of (p - q)^2 / (p q), worst part against the rest; 0 is perfect",
             divergence<Divergence::hmp>, 2},
            {"kl", "Kullback-Leibler divergence, worst part against the rest; 0 is perfect",
             divergence<Divergence::kl>, 2},
            {"jensen_shannon",
             "Jensen-Shannon divergence, worst part against the rest; 0 is perfect",
             divergence<Divergence::jensen_shannon>, 2},
            {"renyi", "Renyi divergence of order 2, worst part against the rest; 0 is perfect",
             divergence<Divergence::renyi>, 2},
            {"bhattacharyya", "Bhattacharyya distance, worst part against the rest; 0 is perfect",
             divergence<Divergence::bhattacharyya>, 2},
            {"energy_test", "p-value of the energy test; near 0 the parts differ, 0.5 is chance",
             detail::energy_test, 2},
            {"friedman_rafsky", "z-score of spanning-tree edges across parts; higher is better",
             detail::friedman_rafsky, 5},
        });
    return registry;
}

std::vector<Measure> measures_named(std::span<std::string const> names, std::size_t parts) {
    std::vector<Measure> chosen;
    for (auto const& name : names) {
        auto const& measure = chosen.emplace_back(measures().at(name));
        if (parts > measure.max_parts) {
            throw InputError(fmt::format("{} takes at most {} parts, and the split has {}",
                                         measure.name, measure.max_parts, parts));
        }
    }
    return chosen;
}

std::vector<std::size_t> count_parts(LabelsView labels, std::size_t rows) {
    if (labels.size() != rows) {
        throw InputError(fmt::format("there are {} labels for {} rows", labels.size(), rows));
    }
    for (std::size_t row = 0; row < rows; ++row) {
        if (labels[row] < 0 || std::cmp_greater_equal(labels[row], rows)) {
            throw InputError(fmt::format("row {} is in part {}; number the parts 0, 1, 2, ...", row,
                                         labels[row]));
        }
    }
    auto sizes = rows > 0 ? detail::sizes_of(labels) : std::vector<std::size_t>();
    if (auto const empty = std::ranges::find(sizes, 0); empty != sizes.end()) {
        throw InputError(fmt::format("part {} has no rows; number the parts 0, 1, 2, ...",
                                     empty - sizes.begin()));
    }
    if (sizes.size() < 2) {
        throw InputError("a split needs at least two parts");
    }
    return sizes;
}

std::vector<Labels> random_splits(detail::Shuffler const& shuffler, std::uint64_t seed) {
    constexpr std::size_t count = 5;
    std::vector<Labels> splits(count);
    Random random(derive_key(seed, "random baseline"));
    std::ranges::generate(splits, [&] { return shuffler.draw(random); });
    return splits;
}

/// The first split is the user's, and any others are random.
Measurement to_measurement(std::string_view name, Figures figures) {
    Measurement measurement{std::string(name), figures.values.front(), std::move(figures.sample),
                            figures.standard_error, std::move(figures.by_part)};
    if (auto const others = std::span(figures.values).subspan(1); !others.empty()) {
        measurement.random =
            std::accumulate(others.begin(), others.end(), 0.0) / static_cast<double>(others.size());
    }
    return measurement;
}

}  // namespace

Measurement const& Score::at(std::string_view name) const {
    return find_by_name(measurements, "measurement", name);
}

Score score(Points points, LabelsView labels, ScoreOptions const& options) {
    return detail::coded_score(points, {}, labels, options).value();
}

std::optional<Score> detail::coded_score(Points points, std::span<LevelColumn const> levels,
                                         LabelsView labels, ScoreOptions const& options) {
    detail::check_points(points);
    Splits splits{
        points, {labels}, count_parts(labels, points.rows()), options.exact, options.seed};
    auto const chosen = measures_named(options.measures, splits.parts());
    for (auto const& place : levels) {
        auto& column = splits.coded.emplace_back(CodedColumn{place});
        for (std::size_t row = 0; row < points.rows(); ++row) {
            auto const level = column.level_of(points, row);
            column.shares.resize(std::max(column.shares.size(), level + 1));
            column.shares[level] += 1 / static_cast<double>(points.rows());
        }
    }
    splits.execution = options.execution;
    auto const takes_codes = [&](Measure const& measure) {
        return measure.takes_codes != nullptr && measure.takes_codes(splits);
    };
    if (!levels.empty() && !std::ranges::all_of(chosen, takes_codes)) {
        return std::nullopt;
    }
    if (!options.groups.empty() && options.groups.size() != points.rows()) {
        throw InputError(fmt::format("the list of groups has {} entries for {} rows",
                                     options.groups.size(), points.rows()));
    }
    std::optional<detail::Shuffler> shuffler;
    if (options.random_baseline || !options.groups.empty()) {
        splits.piece_of_row = shuffler.emplace(labels, options.groups).piece_of_row();
    }
    auto const baseline = shuffler && options.random_baseline
                              ? random_splits(*shuffler, options.seed)
                              : std::vector<Labels>{};
    splits.labelings.insert(splits.labelings.end(), baseline.begin(), baseline.end());
    for (std::size_t split = 0; !options.groups.empty() && split < splits.count(); ++split) {
        std::ranges::copy(detail::sizes_of(splits.labelings[split]),
                          std::back_inserter(splits.slot_sizes));
    }

    double const effort = std::accumulate(chosen.begin(), chosen.end(), 0.0,
                                          [](double sum, auto const& m) { return sum + m.effort; });
    Score result{splits.sizes, {}};
    SharedPasses passes(splits);
    double done = 0;
    for (auto const& measure : chosen) {
        splits.execution =
            stage_of(options.execution, done / effort, (done + measure.effort) / effort);
        result.measurements.push_back(
            to_measurement(measure.name, measure.measure(splits, passes)));
        done += measure.effort;
    }
    return result;
}

void check_score(std::size_t parts, ScoreOptions const& options) {
    measures_named(options.measures, parts);
}

void add_measure(std::string name, std::string description, SplitMeasure measure) {
    auto of_all = [name, measure = std::move(measure)](Splits const& splits,
                                                       SharedPasses& /*passes*/) {
        Figures figures;
        for (auto const labels : splits.labelings) {
            if (!std::isfinite(figures.values.emplace_back(measure(splits.points, labels)))) {
                throw InputError(
                    fmt::format("the measure {} returned {}", name, figures.values.back()));
            }
        }
        return figures;
    };
    measures().add({std::move(name), std::move(description), std::move(of_all), 1,
                    std::numeric_limits<std::size_t>::max()});
}

std::vector<std::string> measure_names() {
    return measures().names();
}

std::string_view measure_description(std::string_view name) {
    return measures().at(name).description;
}

}  // namespace epitome
