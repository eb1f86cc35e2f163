#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "core/text.hpp"
#include "estimate/answers.hpp"
#include "io/record_file.hpp"
#include "io/sample_file.hpp"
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
    std::vector<io::Path> paths;
    std::ranges::transform(found, std::back_inserter(paths),
                           [](auto const& one) { return one.second; });
    return paths;
}

/// Reads the frame and the answers as one record says, and keeps the frame for the next.
class SurveyReader {
public:
    explicit SurveyReader(EstimateArguments const& arguments)
        : arguments_(arguments), request_(arguments.request) {}

    /// Throws InputError unless the answers are that record's.
    EstimateRequest& read(io::Path const& record) {
        SampleRequest design;
        TableArguments frame{arguments_.frame};
        OptionValues layout;
        request_.sample =
            io::read_sample_record(
                record,
                Options{{"proportional-to", design.proportional_to, ""}} +
                    logged(options_of(design.selection) + options_of(frame.reading), layout))
                .sample;
        request_.sample.selection = design.selection;
        request_.sample.proportional_to = design.proportional_to;
        if (layout != layout_) {
            request_.frame = read_table(open_table(frame), design.selection).table;
            read_answers(frame.reading.cells, design.selection);
            layout_ = layout;
        }
        detail::check_sample(request_.sample, request_.frame);
        std::vector<Message> said_later;
        std::ignore = detail::match_answers(request_.frame, request_.sample, request_.answers,
                                            request_.outcome, said_later);
        return request_;
    }

private:
    /// A number that marks a missing cell of the frame, such as 0, may be a real answer.
    void read_answers(CellOptions const& of_frame, Selection const& selection) {
        auto own = arguments_.answers;
        auto& cells = own.reading.cells;
        cells.decimal = cells.decimal != 0 ? cells.decimal : of_frame.decimal;
        cells.dates = cells.dates != CellOptions::DateOrder::unknown ? cells.dates : of_frame.dates;
        request_.outcome_table = {};
        if (cells.missing != of_frame.missing) {
            std::ranges::copy_if(of_frame.missing, std::back_inserter(cells.missing),
                                 [](auto const& mark) { return !parse_number(mark); });
            request_.outcome_table = read_table(open_table(own), {}).table;
        }
        cells.missing = of_frame.missing;
        // IDs keep all their digits, if the answers still have them.
        auto const file = open_table(own);
        bool const has_ids =
            std::ranges::count(file->pieces({}).headings, selection.id, &Column::name) == 1;
        request_.answers = read_table(file, {.id = has_ids ? selection.id : ""}).table;
    }

    EstimateArguments const& arguments_;
    EstimateRequest request_;
    std::optional<OptionValues> layout_;
};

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
    auto const records = candidate_records(arguments);
    SurveyReader reader(arguments);
    EstimateRequest* request = nullptr;
    Message refusals = "the answers fit no sample whose record is in their folder";
    for (auto record = records.begin(); request == nullptr; ++record) {
        try {
            request = &reader.read(*record);
            say(fmt::format("{} of {} rows, drawn as {} says", request->sample.rows.size(),
                            request->sample.frame_rows, record->string()));
        } catch (InputError const& error) {
            if (records.size() == 1) {
                throw;
            }
            refusals += fmt::format("\n  {}: ", record->string()) + error.message();
            if (record + 1 == records.end()) {
                throw InputError(refusals);
            }
        }
    }
    request->execution = {common.threads};
    auto const report = run_estimate(*request);
    if (common.writes_result()) {
        io::write_file(common.output, estimate_text(report, request->outcome));
    }
    if (common.json) {
        print_json(estimate_json(report, request->outcome));
    }
    warn_of(report.warnings);
    return ExitStatus::done;
}

}  // namespace epitome::cli
