#include <cstring>
#include <tuple>
#include <utility>

#include <nlohmann/json.hpp>

#include "effect_report.hpp"
#include "io/record_file.hpp"
#include "parallel/mpi_team.hpp"
#include "table_commands.hpp"

namespace epitome::cli {
namespace {

/// Brings every rank's tallies to rank 0. Each rank takes part exactly once, with its tallies or
/// with its failure, so that none is left waiting.
class TallyExchange {
public:
    explicit TallyExchange(parallel::MpiTeam const& team) : team_(team) {}

    std::vector<double> gather(std::vector<double> const& own) {
        is_done_ = true;
        auto const* const bytes = reinterpret_cast<char const*>(own.data());
        auto const messages =
            team_.gather(success + std::string(bytes, own.size() * sizeof(double)));
        std::vector<double> all;
        for (auto const& message : messages) {
            if (message.front() != success) {
                throw EnvironmentError(message.substr(1));
            }
            auto const start = all.size();
            all.resize(start + message.size() / sizeof(double));
            std::memcpy(all.data() + start, message.data() + 1, message.size() - 1);
        }
        return all;
    }

    void fail(std::string const& cause) {
        if (!std::exchange(is_done_, true)) {
            std::ignore = team_.gather("-rank " + std::to_string(team_.rank()) + ": " + cause);
        }
    }

private:
    static constexpr char success = '+';

    parallel::MpiTeam const& team_;
    bool is_done_ = false;
};

bool has_recorded_layout(NamedTable const& table, DesignRecord const& record) {
    auto const* const columns = std::get_if<Table>(&table.content);
    std::size_t found = 0;
    for (auto const& column :
         columns == nullptr ? std::span<Column const>() : std::span(*columns)) {
        bool const is_baseline = record.baseline && record.baseline->contains(column.name);
        if (is_baseline && column.fault) {
            return false;
        }
        found += is_baseline ? 1 : 0;
    }
    return table.rows() == record.rows &&
           (columns == nullptr || !record.baseline || found >= record.baseline->size());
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
    auto& design = request.design;
    restore(record, design, arguments.given);
    auto readings = readings_for(arguments, record);
    if (readings.size() > 1) {
        readings.push_back(io::ReadOptions(readings.front()));
    }
    auto table = arguments.table;
    LabelledTable input;
    for (auto const& reading : readings) {
        bool const is_last = &reading == &readings.back();
        auto selection = design.selection;
        table.reading = reading;
        // What was ignored need not be in the table any more.
        selection.ignore.resize(arguments.given.contains("ignore") ? selection.ignore.size() : 0);
        try {
            input = read_labelled_table(table, arguments.labels, selection);
        } catch (InputError const&) {
            if (is_last) {
                throw;
            }
            continue;
        }
        if (has_recorded_layout(input.table, record)) {
            break;
        }
    }
    if (holds_own_labels(table, arguments.labels.file)) {
        design.selection.ignore.push_back(input.split.column);
    }
    design.table = std::move(input.table);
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

void analyse(parallel::MpiTeam const& team, EffectArguments const& arguments, int threads,
             TallyExchange& exchange) {
    auto const& common = arguments.common;
    bool const leads = team.rank() == 0;
    if (leads) {
        io::check_output(common.output);
    }
    io::NamedLabels labels;
    auto request = request_of(arguments, labels);
    request.options.share = {static_cast<std::size_t>(team.rank()),
                             static_cast<std::size_t>(team.size()),
                             [&](std::vector<double> const& own) { return exchange.gather(own); }};
    EffectSummary summary{request.outcome};
    {
        ProgressBar bar("drawing");
        request.design.options.execution = leads ? bar.execution(threads) : Execution{threads};
        summary.report = run_effect(std::move(request));
    }
    if (!leads) {
        return;
    }
    auto& warnings = summary.report.warnings;
    warnings.insert(warnings.begin(), labels.warnings.begin(), labels.warnings.end());
    if (common.writes_result()) {
        io::write_file(common.output, effect_text(summary));
    }
    if (common.json) {
        print_json(effect_json(summary));
    }
    warn_of(warnings);
}

}  // namespace

ExitStatus effect_command(EffectArguments const& arguments, parallel::MpiTeam const& team) {
    int const threads = arguments.common.threads;
    TallyExchange exchange(team);
    try {
        analyse(team, arguments, threads > 0 ? threads : team.share_of_cores(), exchange);
    } catch (std::exception const& error) {
        exchange.fail(error.what());
        throw;
    }
    return ExitStatus::done;
}

}  // namespace epitome::cli
