#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "core/text.hpp"
#include "io/record_file.hpp"
#include "sample_commands.hpp"

namespace epitome::cli {
namespace {

/// The record that is named, or the one beside the answers. If those were saved under a new name,
/// the records of samples in their folder: the smallest first, as it lacks the fewest answers.
std::vector<io::Path> candidate_records(EstimateArguments const& arguments) {
    io::Path const answers = arguments.answers.names.front();
    if (!arguments.record.empty()) {
        return {arguments.record};
    }
    if (auto const beside = io::record_beside(answers); io::peek_at_sample_record(beside)) {
        return {beside.lexically_normal()};
    }
    std::set<std::pair<std::size_t, io::Path>> found;
    std::error_code ignored;
    auto const folder = answers.has_parent_path() ? answers.parent_path() : ".";
    for (auto const& entry : std::filesystem::directory_iterator(folder, ignored)) {
        if (entry.path().native().ends_with(".record.json")) {
            if (auto const record = io::peek_at_sample_record(entry.path())) {
                found.emplace(record->sample.rows.size(), entry.path().lexically_normal());
            }
        }
    }
    if (found.empty()) {
        throw InputError({answers.string()},
                         "the record that was written with this sample is not in its folder. Name "
                         "it with --record");
    }
    auto const paths = std::views::values(found);
    return {paths.begin(), paths.end()};
}

/// A number that marks a missing cell of the frame, such as 0, may be a real answer.
void read_answers(TableArguments own, CellOptions const& of_frame, EstimateRequest& request) {
    auto& cells = own.reading.cells;
    cells.decimal = cells.decimal != 0 ? cells.decimal : of_frame.decimal;
    cells.dates = cells.dates != CellOptions::DateOrder::unknown ? cells.dates : of_frame.dates;
    request.outcome_table = {};
    if (cells.missing != of_frame.missing) {
        std::ranges::copy_if(of_frame.missing, std::back_inserter(cells.missing),
                             [](auto const& mark) { return !parse_number(mark); });
        request.outcome_table = read_table(open_table(own), {}).table;
    }
    cells.missing = of_frame.missing;
    // IDs keep all their digits, if the answers still have them.
    auto const file = open_table(own);
    auto const& id = request.sample.selection.id;
    bool const has_ids = std::ranges::count(file->pieces({}).headings, id, &Column::name) == 1;
    request.answers = read_table(file, {.id = has_ids ? id : ""}).table;
}

/// By the first of the records that the answers fit. Records of one layout share a reading.
EstimateReport estimate_by_record(EstimateArguments const& arguments) {
    auto const paths = candidate_records(arguments);
    auto request = arguments.request;
    request.execution = {arguments.common.threads};
    std::optional<OptionValues> last_layout;
    Message refusals = "no sample whose record is in the answers' folder gives an estimate";
    for (auto const& path : paths) {
        try {
            auto const record = io::read_sample_record(path);
            auto& sample = request.sample = record.sample;
            TableArguments frame{arguments.frame};
            OptionValues layout;
            restore(record.options,
                    Options{{"proportional-to", sample.proportional_to, ""}} +
                        logged(options_of(sample.selection) + options_of(frame.reading), layout));
            if (std::exchange(last_layout, {}) != layout) {
                request.frame = read_table(open_table(frame), sample.selection).table;
                read_answers(arguments.answers, frame.reading.cells, request);
            }
            last_layout = layout;
            auto report = run_estimate(request);
            say(fmt::format("{} of {} rows, drawn as {} says", sample.rows.size(),
                            sample.frame_rows, path.string()));
            return report;
        } catch (InputError const& error) {
            if (paths.size() == 1) {
                throw;
            }
            refusals += fmt::format("\n  {}: ", path.string()) + error.message();
        }
    }
    throw InputError(refusals);
}

Json estimate_json(Estimate const& estimate) {
    return {{"mean", estimate.mean},           {"low", estimate.low},
            {"high", estimate.high},           {"total", estimate.total},
            {"total_low", estimate.total_low}, {"total_high", estimate.total_high},
            {"answers", estimate.answers}};
}

Json estimate_json(Estimates const& estimates, std::span<std::string const> values) {
    auto json = estimate_json(estimates.by_value.front());
    for (std::size_t k = 0; k < values.size(); ++k) {
        json["shares"][values[k]] = estimate_json(estimates.by_value[k]);
    }
    return json;
}

Json estimate_json(EstimateReport const& report, std::string const& outcome) {
    Json json = {{"outcome", outcome},
                 {"value", report.values.empty() ? Json() : Json(report.values.front())}};
    json.update(estimate_json(report.whole, report.values));
    for (auto const& subgroup : report.subgroups) {
        json["by"][subgroup.name] = estimate_json(subgroup, report.values);
    }
    json["warnings"] = worded(report.warnings);
    return json;
}

/// With so many decimals that the interval's width shows in two or three digits.
std::string figure(double value, double width) {
    if (std::isnan(value)) {
        return "-";
    }
    return std::isnormal(width)
               ? fmt::format("{:.{}f}", value,
                             std::max(0, 2 - static_cast<int>(std::ceil(std::log10(width)))))
               : fmt::format("{:.10g}", value);
}

std::string estimate_text(EstimateReport const& report, std::string const& outcome) {
    std::vector<std::vector<std::string>> lines = {{shortened(outcome), "answers",
                                                    report.values.empty() ? "mean" : "share",
                                                    "95% interval", "total", "95% interval"}};
    auto const add = [&](std::string const& name, Estimates const& estimates) {
        for (std::size_t k = 0; k < estimates.by_value.size(); ++k) {
            auto const& own = estimates.by_value[k];
            auto& line = lines.emplace_back();
            line = {name + (report.values.empty() ? "" : ": " + shortened(report.values[k])),
                    std::to_string(own.answers)};
            for (auto const [value, low, high] :
                 {std::array{own.mean, own.low, own.high},
                  std::array{own.total, own.total_low, own.total_high}}) {
                line.push_back(figure(value, high - low));
                line.push_back(std::isnan(low)
                                   ? "-"
                                   : figure(low, high - low) + " to " + figure(high, high - low));
            }
        }
    };
    add("all", report.whole);
    for (auto const& subgroup : report.subgroups) {
        add(subgroup.name.empty() ? "(missing)" : shortened(subgroup.name), subgroup);
    }
    return fmt::format("{}\n", fmt::join(aligned(lines), "\n"));
}

}  // namespace

ExitStatus estimate_command(EstimateArguments const& arguments) {
    auto const& common = arguments.common;
    if (arguments.request.outcome.empty()) {
        throw InputError("name the column of the answers with --outcome");
    }
    io::check_output(common.output);
    auto const report = estimate_by_record(arguments);
    if (common.writes_result()) {
        io::write_file(common.output, estimate_text(report, arguments.request.outcome));
    }
    if (common.json) {
        print_json(estimate_json(report, arguments.request.outcome));
    }
    warn_of(report.warnings);
    return ExitStatus::done;
}

}  // namespace epitome::cli
