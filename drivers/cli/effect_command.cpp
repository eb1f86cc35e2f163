#include <cstring>
#include <tuple>
#include <utility>

#include <nlohmann/json.hpp>

#include "effect_report.hpp"
#include "io/record_file.hpp"
#include "parallel/world.hpp"
#include "table_commands.hpp"

namespace epitome::cli {
namespace {

/// Brings every rank's tallies to rank 0. Each rank takes part exactly once, with its tallies or
/// with its failure, so that none is left waiting.
class TallyExchange {
public:
    explicit TallyExchange(parallel::World const& world) : world_(world) {}

    std::vector<double> gather(std::vector<double> const& own) {
        is_done_ = true;
        auto const* const bytes = reinterpret_cast<char const*>(own.data());
        auto const messages =
            world_.gather(success + std::string(bytes, own.size() * sizeof(double)));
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
            std::ignore = world_.gather("-rank " + std::to_string(world_.rank()) + ": " + cause);
        }
    }

private:
    static constexpr char success = '+';

    parallel::World const& world_;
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

void analyse(parallel::World const& world, EffectArguments const& arguments, int threads,
             TallyExchange& exchange) {
    auto const& common = arguments.common;
    bool const leads = world.rank() == 0;
    if (leads) {
        world.refuse_lone_copy();
        io::check_output(common.output,
                         arguments.table.files({arguments.labels.file, arguments.record}));
    }
    io::NamedLabels labels;
    auto request = request_of(arguments, labels);
    request.options.share = {static_cast<std::size_t>(world.rank()),
                             static_cast<std::size_t>(world.size()),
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

ExitStatus effect_command(EffectArguments const& arguments) {
    parallel::World const world;
    int const cores = world.share_of_cores();
    TallyExchange exchange(world);
    auto const status = reporting_failures([&] {
        try {
            analyse(world, arguments,
                    arguments.common.threads > 0 ? arguments.common.threads : cores, exchange);
        } catch (std::exception const& error) {
            exchange.fail(error.what());
            if (world.rank() == 0) {
                throw;
            }
        }
        return ExitStatus::done;
    });
    // No rank exits before rank 0 has had its say, or the launcher might end it.
    std::string byte(1, static_cast<char>(status));
    world.broadcast(byte);
    return static_cast<ExitStatus>(byte.front());
}

}  // namespace epitome::cli
