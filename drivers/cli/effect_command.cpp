#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "core/text.hpp"
#include "io/record_file.hpp"
#include "parallel/mpi_team.hpp"
#include "table_commands.hpp"

namespace epitome::cli {
namespace {

bool has_recorded_layout(NamedTable const& table, DesignRecord const& record) {
    auto const* const columns = std::get_if<Table>(&table.content);
    auto const is_baseline = [&](Column const& column) {
        return !column.fault && record.baseline->contains(column.name);
    };
    return table.rows() == record.rows &&
           (columns == nullptr || !record.baseline ||
            std::ranges::count_if(*columns, is_baseline) >= std::ssize(*record.baseline));
}

/// The ways to read a table that has a record. The results may have been saved in another layout
/// than the baseline, so each way takes less from the record than the one before.
std::vector<io::ReadOptions> readings_for(EffectArguments const& arguments,
                                          DesignRecord const& record) {
    std::vector<io::ReadOptions> readings;
    std::size_t restored = record.options.size() + 1;
    auto given = arguments.given;
    given.erase("missing");
    for (int way = 0; way < 3; ++way) {
        auto reading = arguments.table.reading;
        reading.cells.missing.clear();
        auto options = way == 0 ? options_of(reading) : options_of(reading.cells);
        options = way == 2 ? Options{find_option(options, "missing")} : options;
        OptionValues taken;
        restore(record, logged(options, taken), given);
        if (taken.size() < std::exchange(restored, taken.size())) {
            readings.push_back(reading);
        }
    }
    if (auto const& marks = arguments.table.reading.cells.missing; !marks.empty()) {
        auto& own = readings.emplace_back(io::ReadOptions(readings.back())).cells.missing;
        own.insert(own.end(), marks.begin(), marks.end());
    }
    return readings;
}

/// Gives the request its table in the first reading that fits the record, or else in the first.
io::NamedLabels read_by_record(EffectArguments const& arguments, EffectRequest& request) {
    auto const& record = *request.record;
    auto& selection = request.design.selection;
    restore(record, request.design, arguments.given);
    // What was ignored need not be in the table any more.
    auto reduced = selection;
    reduced.ignore.resize(arguments.given.contains("ignore") ? selection.ignore.size() : 0);
    auto table = arguments.table;
    LabelledTable input;
    auto const read_as = [&](io::ReadOptions const& reading) {
        table.reading = reading;
        auto own = reduced;
        input = read_labelled_table(table, arguments.labels, own);
    };
    auto const fits = [&](io::ReadOptions const& reading) {
        try {
            read_as(reading);
            return has_recorded_layout(input.table, record);
        } catch (InputError const&) {
            return false;
        }
    };
    if (auto const readings = readings_for(arguments, record);
        readings.size() == 1 || std::ranges::none_of(readings, fits)) {
        read_as(readings.front());
    }
    if (holds_own_labels(table, arguments.labels.file)) {
        selection.ignore.push_back(input.split.column);
    }
    request.design.table = std::move(input.table);
    auto const marks = missing_outcomes(record, arguments.table.reading.cells.missing);
    if (marks != std::exchange(table.reading.cells.missing, marks)) {
        request.outcome_table = read_table(open_table(table), {}).table;
    }
    return std::move(input.split);
}

/// Reads the record, the table and the labels. `labels` must outlive the result.
EffectRequest request_of(EffectArguments const& arguments, io::NamedLabels& labels) {
    auto request = arguments.request;
    auto& design = request.design;
    std::vector<Message> warnings;
    request.given = arguments.given;
    request.record = arguments.record.empty()
                         ? io::find_record(arguments.labels.file, arguments.labels.column, warnings)
                         : io::read_record(arguments.record);
    if (request.record) {
        labels = read_by_record(arguments, request);
    } else {
        auto input = read_labelled_table(arguments.table, arguments.labels, design.selection);
        labels = std::move(input.split);
        design.table = std::move(input.table);
    }
    labels.warnings.insert(labels.warnings.end(), warnings.begin(), warnings.end());
    // Among equal rows, the draw goes by their order.
    if (auto const& order = labels.earlier_order; !order.empty()) {
        design.table = with_rows(design.table, order);
        if (request.outcome_table.rows() > 0) {
            request.outcome_table = with_rows(request.outcome_table, order);
        }
        auto const as_sorted = labels.labels;
        for (std::size_t row = 0; row < order.size(); ++row) {
            labels.labels[row] = as_sorted[order[row]];
        }
    }
    request.labels = labels.labels;
    request.label_names = labels.names;
    request.labels_name = arguments.labels.file.string();
    return request;
}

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
    if (!report.effect.can_be_drawn) {
        text += "The allocation cannot be drawn again, so the errors are robust ones.\n";
    } else if (report.effect.draws == 0) {
        text += "The trial is large enough for Student's t, with robust errors.\n";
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

std::string effect_text(EffectReport const& report, std::string const& outcome) {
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
            row.insert(
                row.end(),
                {figure(contrast.estimate), figure(contrast.low) + " to " + figure(contrast.high),
                 contrast.p_value == 0 ? "< 1e-300" : fmt::format("{:.3g}", contrast.p_value)});
            if (has_several) {
                row.push_back(fmt::format("{:.3g}", contrast.p_adjusted));
            }
        }
    }
    return fmt::format(
        "The effect on {}{}, against part {}:\n\n{}\n\n{}", shortened(outcome),
        effect.horizon
            ? fmt::format(", as the mean time without an event up to {:g}", *effect.horizon)
            : "",
        shortened(report.arm_names.front()), fmt::join(aligned(rows), "\n"), how_analysed(report));
}

/// An infinite end of an interval is null.
Json effect_json(EffectReport const& report, std::string const& outcome) {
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
                 {"outcome", outcome},
                 {"yes_no", effect.is_yes_no},
                 {"horizon", effect.horizon ? Json(*effect.horizon) : Json()},
                 {"adjusted_for", report.adjusted_for},
                 {"method", effect.can_be_drawn ? Json(report.method) : Json()},
                 {"seed", report.seed ? Json(*report.seed) : Json()},
                 {"draws", effect.draws},
                 {"warnings", worded(report.warnings)},
                 {"seconds", {{"draws", report.seconds}}}});
    return json;
}

}  // namespace

ExitStatus effect_command(EffectArguments const& arguments, parallel::MpiTeam const& team) {
    auto const& common = arguments.common;
    int const threads = common.threads > 0 ? common.threads : team.share_of_cores();
    io::NamedLabels labels;
    EffectReport report;
    team.together([&] {
        if (team.leads()) {
            io::check_output(common.output);
        }
        auto request = request_of(arguments, labels);
        request.options.team = team.team();
        ProgressBar bar("drawing");
        request.design.options.execution =
            team.leads() ? bar.execution(threads) : Execution{threads};
        report = run_effect(std::move(request));
    });
    if (!team.leads()) {
        return ExitStatus::done;
    }
    report.warnings.insert(report.warnings.begin(), labels.warnings.begin(), labels.warnings.end());
    if (common.writes_result()) {
        io::write_file(common.output, effect_text(report, arguments.request.outcome));
    }
    if (common.json) {
        print_json(effect_json(report, arguments.request.outcome));
    }
    warn_of(report.warnings);
    return ExitStatus::done;
}

}  // namespace epitome::cli
