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

/// Reads the record, the table and the labels. `labels` must outlive the result.
EffectRequest request_of(EffectArguments const& arguments, io::NamedLabels& labels) {
    auto request = arguments.request;
    auto& design = request.design;
    auto table = arguments.table;
    if (!arguments.record.empty()) {
        request.record = io::read_record(arguments.record);
        restore(*request.record,
                options_of(design) + options_of(design.selection) + options_of(table.reading),
                arguments.given);
    }
    auto input = read_labelled_table(table, arguments.labels, design.selection);
    labels = std::move(input.split);
    design.table = std::move(input.table);
    // Among equal rows, the draw goes by their order.
    if (auto const& order = labels.earlier_order; !order.empty()) {
        design.table = with_rows(design.table, order);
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
    EffectSummary summary{request.outcome, request.design.options.seed, request.options.draws};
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
