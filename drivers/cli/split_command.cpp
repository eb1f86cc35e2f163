#include <algorithm>
#include <iterator>
#include <optional>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "epitome/split/detail/advice.hpp"
#include "hdf5/tables.hpp"
#include "io/labels_file.hpp"
#include "io/parts_folder.hpp"
#include "table_commands.hpp"

namespace epitome::cli {
namespace {

struct Outcome {
    Split split;
    double seconds = 0;
    double mean_gap = 0;
    std::size_t crossing_copies = 0;
    std::vector<double> shares;
    std::size_t rows_kept = 0;  ///< Of an extended split.
};

/// Those of --parts or --folds, or else the sizes of the split that is extended.
std::vector<double> shares_of(SplitArguments const& arguments, LabelsView earlier,
                              std::size_t rows) {
    if (arguments.folds > rows) {
        throw InputError(fmt::format("cannot make {} folds of {} rows", arguments.folds, rows));
    }
    auto shares =
        arguments.folds > 0 ? std::vector<double>(arguments.folds, 1) : arguments.options.shares;
    try {
        return earlier.empty() ? shares : detail::shares_for_extension(earlier, shares);
    } catch (InputError const& error) {
        throw InputError({arguments.extend.string()}, error.what());
    }
}

Outcome split_table(EncodedTable const& table, SplitOptions options, int threads) {
    ProgressBar bar("splitting");
    options.groups = table.groups;
    options.strata = table.strata;
    options.execution = bar.execution(threads);
    detail::Stopwatch const clock;
    Outcome outcome{split(table.points, options), clock.seconds()};

    auto const& labels = outcome.split.labels;
    outcome.mean_gap =
        score(table.points, labels, {.measures = {"mean_gap"}, .execution = {threads}})
            .at("mean_gap")
            .value;
    outcome.crossing_copies = count_crossing_copies(table.points, labels, {threads});
    outcome.rows_kept = options.fixed.size() - std::ranges::count(options.fixed, unassigned);
    outcome.shares = options.shares;
    return outcome;
}

/// Everything is on disk before the first file gets its name.
void write_results(CommonArguments const& common, TableInput const& table, LabelsView labels,
                   std::optional<io::PartsFolder>& parts) {
    if (parts) {
        table.file->write_parts(labels, parts->open());
    }
    std::optional<io::OutputFile> output;
    if (common.writes_result()) {
        io::write_labels(output.emplace(common.output), common.output, labels);
        output->sync();
    }
    if (parts) {
        parts->commit();
    }
    if (output) {
        output->commit();
    }
}

std::vector<std::string> warnings_of(TableInput const& table, Outcome const& outcome) {
    auto warnings = table.encoded.warnings;
    std::ranges::copy(outcome.split.warnings, std::back_inserter(warnings));
    if (outcome.crossing_copies > 0) {
        warnings.push_back(detail::copies_warning(outcome.crossing_copies, table.rows()));
    }
    return warnings;
}

void print_summary(SplitArguments const& arguments, TableInput const& table,
                   Outcome const& outcome) {
    auto summary = json_of(table);
    summary["sizes"] = outcome.split.sizes;
    summary["method"] = arguments.options.method;
    summary["effort"] = arguments.options.effort;
    summary["seed"] = arguments.options.seed;
    summary["mean_gap"] = outcome.mean_gap;
    summary["crossing_copies"] = outcome.crossing_copies;
    summary["warnings"] = warnings_of(table, outcome);
    summary["seconds"] = {{"read", table.seconds}, {"split", outcome.seconds}};
    print_json(summary);
}

void say_summary(SplitArguments const& arguments, TableInput const& table, Outcome const& outcome) {
    constexpr std::size_t most_sizes_listed = 20;
    auto const& sizes = outcome.split.sizes;
    auto const [least, most] = std::ranges::minmax(sizes);
    say_how_read(table);
    say(fmt::format("{} parts of {} rows, by {} in {:.2f} s", sizes.size(),
                    sizes.size() <= most_sizes_listed ? fmt::to_string(fmt::join(sizes, ", "))
                                                      : fmt::format("{} to {}", least, most),
                    arguments.options.method, outcome.seconds));
    if (!arguments.extend.empty()) {
        say(fmt::format("{} rows kept their parts, and {} are new{}", outcome.rows_kept,
                        table.rows() - outcome.rows_kept,
                        sizes.size() <= most_sizes_listed
                            ? fmt::format("; the shares are {}", fmt::join(outcome.shares, ":"))
                            : ""));
    }
    say(fmt::format("largest gap in a column's mean: {:.2g} standard deviations",
                    outcome.mean_gap));
}

}  // namespace

ExitStatus split_command(SplitArguments const& arguments) {
    auto const& common = arguments.common;
    if (arguments.options.shares.empty() && arguments.folds == 0 && arguments.extend.empty()) {
        throw InputError("say how to split: --parts 80,20 or --folds 5, for example");
    }
    auto const table_file = hdf5::file_of_table(arguments.table.name);
    std::optional<io::PartsFolder> parts;  // First, as the labels may go into its folder.
    if (!arguments.parts_folder.empty()) {
        parts.emplace(arguments.parts_folder, table_file);
    }
    std::vector<io::Path> files = {table_file, arguments.extend};
    io::check_output(common.output, files);
    io::check_labels_format(common.output);
    files.push_back(common.output);

    auto table = read_table(arguments.table);
    auto const earlier = arguments.extend.empty()
                             ? Labels{}
                             : io::read_earlier_labels(arguments.extend, table.rows());
    auto options = arguments.options;
    options.shares = shares_of(arguments, earlier, table.rows());
    options.fixed = earlier;
    if (parts) {
        parts->prepare(options.shares.size(), files);
    } else {
        table.file.reset();
    }

    auto outcome = split_table(table.encoded, options, common.threads);
    if (auto note = detail::shares_warning(arguments.options.shares, table.rows()); !note.empty()) {
        outcome.split.warnings.push_back(std::move(note));
    }
    write_results(common, table, outcome.split.labels, parts);
    if (common.json) {
        print_summary(arguments, table, outcome);
    } else {
        say_summary(arguments, table, outcome);
    }
    if (parts && !common.json) {
        say(fmt::format("wrote {} to {}", parts->path_of(0).string(),
                        parts->path_of(options.shares.size() - 1).string()));
    }
    std::ranges::for_each(warnings_of(table, outcome), warn);
    return ExitStatus::done;
}

}  // namespace epitome::cli
