#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "core/text.hpp"
#include "score/score_summary.hpp"

namespace epitome {
namespace {

/// The energy ratio, if it shows that the parts differ far more than random ones.
Measurement const* excessive_energy(Score const& score) {
    constexpr double times_chance = 3;
    auto const energy = std::ranges::find(score.measurements, "energy_ratio", &Measurement::name);
    return energy != score.measurements.end() && energy->random &&
                   energy->value > times_chance * std::max(1.0, *energy->random)
               ? &*energy
               : nullptr;
}

std::vector<std::string> on_the_means(ScoreReport const& report) {
    auto const& table = report.table.encoded;
    std::set<std::size_t> used;
    std::set<std::size_t> uneven;
    for (auto const& entry : report.balance) {
        used.insert(table.features[entry.feature].column);
        if (entry.difference > negligible_difference) {
            uneven.insert(table.features[entry.feature].column);
        }
    }
    auto const& worst = *std::ranges::max_element(report.balance, {}, &FeatureBalance::difference);
    std::string finding = excessive_energy(report.score) != nullptr
                              ? "The parts agree in their means, but not in their distributions."
                              : "The parts are well balanced.";
    if (!uneven.empty()) {
        finding = fmt::format("The parts differ in {} of {} column{}.", uneven.size(), used.size(),
                              used.size() == 1 ? "" : "s");
    }
    return {finding,
            fmt::format("The largest standardised difference is {:.3f}, in {}; up to {} counts as "
                        "negligible.",
                        worst.difference, excerpt(name_of_feature(table, worst.feature)),
                        negligible_difference)};
}

/// A split counts as unlike chance if a test at 5% on that side finds it so.
std::string on_chance(ScoreReport const& report) {
    auto const& chance = report.chance;
    auto const is_rare = [&](std::size_t draws) { return 20 * (draws + 1) <= chance.draws + 1; };
    auto const count = fmt::format("{} of {} random splits{} were as even.", chance.as_even,
                                   chance.draws, report.groups.empty() ? "" : " of whole groups");
    if (!is_rare(0)) {
        return "In their means, " + count;
    }
    if (is_rare(chance.as_even)) {
        return "The means are more even than by chance: " + count;
    }
    return (is_rare(chance.as_uneven) ? "The means are less even than by chance: "
                                      : "The means are about as even as by chance: ") +
           count;
}

}  // namespace

std::vector<std::string> verdict_on(ScoreReport const& report) {
    // A leak spoils a test however even the parts are, so it comes first.
    std::vector<std::string> sentences;
    if (report.leaked_rows > 0) {
        sentences.push_back(
            fmt::format("The split leaks: {} rows have a copy or near copy in another part.",
                        report.leaked_rows));
    }
    if (report.crossing_groups.value_or(0) > 0) {
        sentences.push_back(fmt::format("The split divides {} of the {} groups.",
                                        report.crossing_groups.value_or(0),
                                        report.distinct_groups));
    }
    if (report.balance.empty()) {
        sentences.emplace_back(
            "No column in use varies, so there is nothing to compare the parts by.");
        return sentences;
    }
    std::ranges::move(on_the_means(report), std::back_inserter(sentences));
    if (report.chance.draws > 0) {
        sentences.push_back(on_chance(report));
    }
    if (auto const* const energy = excessive_energy(report.score)) {
        sentences.push_back(fmt::format(
            "The distributions differ more than by chance: the energy ratio is {:.3g}, and {:.3g} "
            "in random splits.",
            energy->value, energy->random.value_or(1)));
    }
    if (auto const crowded = report.crowded_values) {
        sentences.push_back(
            *crowded == 0
                ? "The rows to be kept apart are apart."
                : fmt::format("Rows to be kept apart share a part, for {} of their values.",
                              *crowded));
    }
    return sentences;
}

}  // namespace epitome
