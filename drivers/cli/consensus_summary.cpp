/// What `epitome consensus` says of its result.

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "median_summary.hpp"
#include "pair_commands.hpp"

namespace epitome::cli {
namespace {

std::size_t count_verdicts(Consensus const& result, Verdict verdict) {
    return std::ranges::count(result.pairs, verdict, &ConsensusPair::verdict);
}

/// The labels of each family's members, by its name.
std::map<std::string, std::vector<std::string>> members_by_family(ConsensusReport const& report) {
    std::map<std::string, std::vector<std::string>> families;
    for (auto const& input : report.inputs) {
        if (!input.family.empty()) {
            families[input.family].push_back(input.label);
        }
    }
    for (auto& family : families) {
        std::ranges::sort(family.second);
    }
    return families;
}

std::vector<std::string> estimate_row(std::string const& label, ExpectedAccuracy const& expected,
                                      std::optional<Accuracy> const& scored) {
    return with_accuracy(
        {label, std::to_string(expected.pairs), fmt::format("{:.2f}", expected.precision),
         fmt::format("{:.2f}", expected.recall)},
        scored);
}

Json estimates_as_json(ExpectedAccuracy const& expected, std::optional<Accuracy> const& scored) {
    Json json = {{"pairs", expected.pairs},
                 {"estimated_precision", expected.precision},
                 {"estimated_recall", expected.recall},
                 {"estimated_f1", expected.f1}};
    add_accuracy(json, scored);
    return json;
}

}  // namespace

void say_consensus(ConsensusReport const& report, io::Path const& queue) {
    constexpr std::size_t most_shown = 50;
    auto const& result = report.result;
    std::vector<std::vector<std::string>> rows = {
        {"input", "pairs", "est. precision", "est. recall"}};
    if (report.accuracy) {
        rows.front().insert(rows.front().end(), {"precision", "recall", "F1"});
    }
    for (std::size_t k = 0; k < std::min(report.inputs.size(), most_shown); ++k) {
        auto const& input = report.inputs[k];
        rows.push_back(estimate_row(input.label, result.inputs[k], input.accuracy));
    }
    rows.push_back(estimate_row("consensus", result.kept, report.accuracy));
    if (report.inputs.size() > most_shown) {
        say(fmt::format("The first {} of {} inputs (--json lists all):", most_shown,
                        report.inputs.size()));
    }
    for (auto const& line : aligned(rows)) {
        say(line);
    }
    auto const families = members_by_family(report);
    for (auto const& [name, members] : families) {
        say(fmt::format("Family{}: {}.", name == members.front() ? "" : " " + name,
                        fmt::join(members, " + ")));
    }
    if (families.empty()) {
        say("No inputs seem to be related.");
    }
    say(fmt::format("The consensus keeps {} of {} pairs.", result.kept.pairs, result.pairs.size()));
    auto const confirmed = count_verdicts(result, Verdict::yes);
    auto const rejected = count_verdicts(result, Verdict::no);
    if (confirmed + rejected > 0) {
        say(fmt::format("Verdicts confirm {} and reject {}.", confirmed, rejected));
    }
    say("The estimates are rough. Estimated recall counts only true pairs that some input has.");
    if (!queue.empty()) {
        say(
            fmt::format("Pairs to review in {}: {}. Put yes or no under verdict, and give the file "
                        "to --verdicts.",
                        queue.string(), result.queue.size()));
    }
}

Json consensus_as_json(ConsensusReport const& report) {
    auto const& result = report.result;
    Json json = {{"inputs", report.inputs.size()}, {"proposed_pairs", result.pairs.size()}};
    json.update(estimates_as_json(result.kept, report.accuracy));
    json["verdicts"] = Json::object();
    for (auto const verdict : {Verdict::yes, Verdict::no, Verdict::unsure}) {
        json["verdicts"][std::string(spelling_of(verdict))] = count_verdicts(result, verdict);
    }
    json["queued_pairs"] = result.queue.size();
    json["families"] = members_by_family(report);
    auto& inputs = json["per_input"] = Json::array();
    for (std::size_t k = 0; k < report.inputs.size(); ++k) {
        auto const& input = report.inputs[k];
        Json own = {{"name", input.name},
                    {"label", input.label},
                    {"family", input.family.empty() ? Json() : Json(input.family)}};
        own.update(estimates_as_json(result.inputs[k], input.accuracy));
        inputs.push_back(std::move(own));
    }
    return json;
}

}  // namespace epitome::cli
