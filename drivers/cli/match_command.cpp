#include "match_command.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/median_output.hpp"
#include "median_summary.hpp"

namespace epitome::cli {
namespace {

/// Such as "positions, edges and the attributes colour, length".
std::string compared_by(AttributedGraphs const& graphs) {
    auto const& [source, target] = graphs;
    std::vector<std::string> parts;
    if (source.positions.columns() > 0 && target.positions.columns() > 0) {
        parts.emplace_back("positions");
    }
    if (!source.edges.empty() && !target.edges.empty()) {
        parts.emplace_back("edges");
    }
    for (auto const list : {&AttributedGraph::node_attributes, &AttributedGraph::edge_attributes}) {
        for (auto const& attribute : source.*list) {
            if (std::ranges::count(target.*list, attribute.name, &Attribute::name) > 0) {
                parts.push_back("'" + attribute.name + "'");
            }
        }
    }
    constexpr std::size_t most_named = 8;
    auto const more = parts.size() - std::min(parts.size(), most_named);
    parts.resize(parts.size() - more);
    return fmt::format("{}{}", fmt::join(parts, ", "),
                       more > 0 ? fmt::format(" and {} more", more) : "");
}

/// The first of the matchers with the greatest F1, if there is a reference.
std::optional<std::size_t> best_matcher(MedianReport const& report) {
    if (!report.median.accuracy) {
        return std::nullopt;
    }
    auto const f1 = [](CorrespondenceReport const& input) { return input.accuracy->f1; };
    return std::ranges::max_element(report.inputs, {}, f1) - report.inputs.begin();
}

void say_match(MedianReport const& report, double read_seconds) {
    auto const& problem = report.problem;
    auto const& median = report.result.correspondence;
    std::vector<std::vector<std::string>> rows = {{"matcher", "pairs", "in the median"}};
    if (problem.reference) {
        rows.front().insert(rows.front().end(), {"precision", "recall", "F1"});
    }
    for (std::size_t k = 0; k <= report.inputs.size(); ++k) {
        bool const is_median = k == report.inputs.size();
        auto const& figures = is_median ? report.median : report.inputs[k];
        std::size_t shared = 0;
        for (std::size_t i = 0; i < median.size() && !is_median; ++i) {
            shared += median[i] != unmatched && median[i] == problem.inputs[k][i] ? 1 : 0;
        }
        auto& row = rows.emplace_back(std::vector<std::string>{
            is_median ? "median" : problem.origins[k].name, std::to_string(figures.pairs),
            is_median ? "" : std::to_string(shared)});
        if (auto const& scores = figures.accuracy) {
            for (double const score : {scores->precision, scores->recall, scores->f1}) {
                row.push_back(fmt::format("{:.4f}", score));
            }
        }
    }
    std::ranges::for_each(aligned(rows), say);
    say(fmt::format("Matched {} of {} and {} nodes by {}.{}", report.median.pairs,
                    problem.sources.size(), problem.targets.size(), compared_by(*problem.graphs),
                    problem.base ? fmt::format(" Points count from {}.", *problem.base) : ""));
    if (auto const best = best_matcher(report)) {
        say(fmt::format("The median has an F1 of {:.4f}, and the best matcher, {}, has {:.4f}.",
                        report.median.accuracy->f1, problem.origins[*best].name,
                        report.inputs[*best].accuracy->f1));
    }
    say(fmt::format("Read in {:.3f} s, solved in {:.3f} s.", read_seconds, report.result.seconds));
}

}  // namespace

ExitStatus match_command(MatchArguments const& arguments) {
    auto const& common = arguments.common;
    io::check_output(common.output);
    auto format = arguments.format.empty() ? io::median_format_of(common.output) : arguments.format;
    format = format.empty() ? "tsv" : format;

    Stopwatch const reading;
    auto request = arguments.request;
    io::ReadingNotes notes;
    io::read_graphs(arguments.files, request.graphs, notes);
    double const read_seconds = reading.seconds();
    auto& warnings = notes.warnings;
    warn_of(warnings);
    request.on_numbered = [&](NumberedProblem const& problem) {
        pass_on(problem.warnings, warnings);
        io::check_format_fits(format, problem);
    };
    auto const report = [&] {
        ProgressBar progress("match");
        request.options.execution = progress.execution(common.threads);
        return run_match(std::move(request));
    }();

    if (common.writes_result()) {
        io::WrittenMedian const written{report.problem, report.result, notes.vocabulary};
        pass_on(io::write_median(common.output, format, written), warnings);
    }
    if (!common.json) {
        say_match(report, read_seconds + report.seconds_to_number);
        return ExitStatus::done;
    }
    auto json = summary_as_json({report, MedianOptions(), worded(warnings),
                                 read_seconds + report.seconds_to_number, notes});
    if (auto const best = best_matcher(report)) {
        json["best_matcher"] = report.problem.origins[*best].name;
    }
    print_json(json);
    return ExitStatus::done;
}

}  // namespace epitome::cli
