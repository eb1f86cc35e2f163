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
            {"high", contrast.high}};
}

}  // namespace

std::string effect_text(EffectSummary const& summary) {
    auto const& report = summary.report;
    auto const& effect = report.effect;
    auto const figure = [](double value) { return fmt::format("{:.4g}", value); };
    std::vector<std::vector<std::string>> rows = {{"part", "outcomes", "missing",
                                                   effect.is_yes_no ? "share of yes" : "mean",
                                                   "difference", "95% interval", "p-value"}};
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
        }
    }
    return fmt::format(
        "The effect on {}, against part {}:\n\n{}\n\n"
        "The method {} with the seed {} gives these labels, and was drawn {} more times.\n{}",
        shortened(summary.outcome), shortened(report.arm_names.front()),
        fmt::join(aligned(rows), "\n"), report.method, summary.seed, summary.draws,
        effect.contrasts.size() > 1
            ? "Each comparison stands alone: none is corrected for the others.\n"
            : "");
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
                 {"method", report.method},
                 {"seed", summary.seed},
                 {"draws", summary.draws},
                 {"warnings", worded(report.warnings)},
                 {"seconds", {{"draws", report.seconds}}}});
    return json;
}

}  // namespace epitome::cli
