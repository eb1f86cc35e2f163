#include "effect_report.hpp"

#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "core/text.hpp"

namespace epitome::cli {
namespace {

Json json_of_contrast(Contrast const& contrast) {
    return {{"estimate", contrast.estimate},
            {"p_value", contrast.p_value},
            {"low", contrast.low},
            {"high", contrast.high},
            {"p_adjusted", contrast.p_adjusted}};
}

std::string how_analysed(EffectReport const& report) {
    constexpr std::size_t most_named = 12;
    auto const& columns = report.adjusted_for;
    std::vector<std::string> names;
    for (auto const& name : std::span(columns).first(std::min(most_named, columns.size()))) {
        names.push_back(shortened(name));
    }
    auto text =
        columns.empty()
            ? "The differences are not adjusted.\n"
            : fmt::format("The differences are adjusted for {}{}.\n", fmt::join(names, ", "),
                          columns.size() > names.size()
                              ? fmt::format(" and {} more", columns.size() - names.size())
                              : "");
    if (report.effect.draws == 0) {
        text += "The allocation cannot be drawn again, so the errors are robust ones.\n";
    } else if (!report.seed) {
        text += fmt::format("The labels were compared with {} shuffles.\n", report.effect.draws);
    } else if (report.steps > 1) {
        text += fmt::format("The enrolment, of {} steps, was replayed {} times.\n", report.steps,
                            report.effect.draws);
    } else {
        text += fmt::format(
            "The method {} with the seed {} gives these labels, and was drawn {} more times.\n",
            report.method, *report.seed, report.effect.draws);
    }
    if (report.effect.contrasts.size() > 1) {
        text +=
            "Holm's p-values are corrected for the number of comparisons; the intervals are not.\n";
    }
    return text;
}

}  // namespace

std::string effect_text(EffectSummary const& summary) {
    auto const& report = summary.report;
    auto const& effect = report.effect;
    auto const figure = [](double value) { return fmt::format("{:.4g}", value); };
    std::vector<std::vector<std::string>> rows = {{"part", "outcomes", "missing",
                                                   effect.is_yes_no ? "share of yes" : "mean",
                                                   "difference", "95% interval", "p-value"}};
    bool const has_several = effect.contrasts.size() > 1;
    if (has_several) {
        rows.front().emplace_back("by Holm");
    }
    for (std::size_t arm = 0; arm < effect.arms.size(); ++arm) {
        auto const& own = effect.arms[arm];
        auto& row = rows.emplace_back(std::vector{shortened(report.arm_names[arm]),
                                                  std::to_string(own.rows),
                                                  std::to_string(own.missing), figure(own.mean)});
        if (arm > 0) {
            auto const& contrast = effect.contrasts[arm - 1];
            row.insert(row.end(), {figure(contrast.estimate),
                                   figure(contrast.low) + " to " + figure(contrast.high),
                                   fmt::format("{:.3g}", contrast.p_value)});
            if (has_several) {
                row.push_back(fmt::format("{:.3g}", contrast.p_adjusted));
            }
        }
    }
    return fmt::format(
        "The effect on {}{}, against part {}:\n\n{}\n\n{}", shortened(summary.outcome),
        effect.horizon
            ? fmt::format(", as the mean time without an event up to {:g}", *effect.horizon)
            : "",
        shortened(report.arm_names.front()), fmt::join(aligned(rows), "\n"), how_analysed(report));
}

Json effect_json(EffectSummary const& summary) {
    auto const& report = summary.report;
    auto const& effect = report.effect;
    auto json = json_of_contrast(effect.contrasts.front());
    auto contrasts = Json::array();
    auto arms = Json::array();
    for (std::size_t arm = 0; arm < effect.arms.size(); ++arm) {
        auto const& own = effect.arms[arm];
        arms.push_back({{"part", report.arm_names[arm]},
                        {"outcomes", own.rows},
                        {"missing", own.missing},
                        {"mean", own.mean}});
        if (arm > 0) {
            contrasts.push_back(json_of_contrast(effect.contrasts[arm - 1]));
            contrasts.back()["part"] = report.arm_names[arm];
        }
    }
    json.update({{"contrasts", contrasts},
                 {"arms", arms},
                 {"outcome", summary.outcome},
                 {"yes_no", effect.is_yes_no},
                 {"horizon", effect.horizon ? Json(*effect.horizon) : Json()},
                 {"adjusted_for", report.adjusted_for},
                 {"method", effect.draws > 0 ? Json(report.method) : Json()},
                 {"seed", report.seed ? Json(*report.seed) : Json()},
                 {"draws", effect.draws},
                 {"warnings", worded(report.warnings)},
                 {"seconds", {{"draws", report.seconds}}}});
    return json;
}

}  // namespace epitome::cli
