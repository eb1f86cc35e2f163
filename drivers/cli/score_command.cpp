#include <algorithm>
#include <array>
#include <iterator>
#include <optional>
#include <utility>

#include <nlohmann/json.hpp>

#include "epitome/core/random.hpp"
#include "epitome/split/detail/advice.hpp"
#include "hdf5/tables.hpp"
#include "io/labels_file.hpp"
#include "score_report.hpp"
#include "table_commands.hpp"

namespace epitome::cli {
namespace {

Findings examine(EncodedTable const& table, io::NamedLabels split, ScoreOptions options,
                 int threads) {
    detail::Stopwatch const clock;
    ProgressBar bar("scoring");
    options.execution = bar.execution(threads);
    auto& labels = split.labels;
    Findings findings{std::move(split.names), score(table.points, labels, options)};
    auto const& sizes = findings.score.sizes;
    findings.balance = detail::balance_of(table, labels, sizes);
    findings.crossing_copies = count_crossing_copies(table.points, labels, {threads});
    if (!table.groups.empty()) {
        findings.crossing_groups = detail::count_crossing_groups(table.groups, labels);
    }
    if (!table.strata.empty()) {
        findings.stratum_error = detail::largest_stratum_error(table.strata, labels, sizes);
    }
    Random(derive_key(options.seed, "balance")).shuffle(labels);
    findings.random_balance = detail::balance_of(table, labels, sizes);
    findings.seconds = clock.seconds();
    return findings;
}

/// Where the table holds its own labels, their column is no feature.
std::pair<TableInput, io::NamedLabels> read_table_and_labels(ScoreArguments const& arguments) {
    auto source = arguments.table;
    std::optional<io::NamedLabels> split;
    if (std::error_code ignored;
        std::filesystem::equivalent(source.name, arguments.labels, ignored) &&
        io::extension_of(arguments.labels) != ".npy") {
        split = io::read_own_labels(arguments.labels, source.reading, arguments.label_column);
        source.selection.ignore.push_back(split->column);
    }
    auto table = read_table(source);
    table.file.reset();
    if (!split) {
        split = io::read_labels(arguments.labels, table.rows(), arguments.label_column);
    }
    return {std::move(table), *std::move(split)};
}

}  // namespace

ExitStatus score_command(ScoreArguments const& arguments) {
    auto const& common = arguments.common;
    io::check_output(common.output,
                     std::array{hdf5::file_of_table(arguments.table.name), arguments.labels});
    auto [table, split] = read_table_and_labels(arguments);
    std::ranges::copy(split.warnings, std::back_inserter(table.encoded.warnings));
    auto const findings =
        examine(table.encoded, std::move(split), arguments.options, common.threads);

    if (!common.json) {
        say_how_read(table);
        say("");
    }
    if (common.writes_result()) {
        io::write_file(common.output, report_text(table, findings));
    }
    if (common.json) {
        print_json(report_json(table, findings));
    }
    std::ranges::for_each(table.encoded.warnings, warn);
    if (findings.crossing_copies > 0) {
        warn(detail::copies_warning(findings.crossing_copies, table.rows()));
    }
    return ExitStatus::done;
}

}  // namespace epitome::cli
