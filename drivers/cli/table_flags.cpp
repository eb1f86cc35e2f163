#include <algorithm>
#include <limits>
#include <memory>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "commands.hpp"
#include "epitome/core/detail/names.hpp"
#include "epitome/core/detail/text.hpp"
#include "flag_kinds.hpp"
#include "io/table_options.hpp"
#include "table_commands.hpp"

namespace epitome::cli {
namespace {

using Words = std::vector<std::string>;

/// "80,20", also as "80/20", "80:20" or "80%,20%".
std::vector<double> parse_shares(std::string_view list) {
    std::vector<double> shares;
    for (std::size_t start = 0; start <= list.size();) {
        auto const end = std::min(list.find_first_of(",/:", start), list.size());
        auto word = detail::trimmed(list.substr(start, end - start));
        word.remove_suffix(word.ends_with('%') ? 1 : 0);
        auto const share = detail::parse_number(word);
        if (!share) {
            throw InputError(fmt::format("--parts takes numbers such as 80,20, but {} is none",
                                         detail::excerpt(word)));
        }
        shares.push_back(*share);
        start = end + 1;
    }
    return shares;
}

void add_constraint_columns(CLI::App& command, Selection& selection, std::string const& group_help,
                            std::string const& stratify_help) {
    command.option_defaults()->group("Constraints");
    command.add_option("--group", selection.group, group_help)->type_name("COL");
    command.add_option("--stratify", selection.stratify, stratify_help)->type_name("COL");
}

void add_selection_flags(CLI::App& command, Selection& selection) {
    auto const add_columns = [&](std::string const& flag, Words& names, std::string const& help) {
        as_list(command.add_option(flag, names, help), "COL");
    };
    command.option_defaults()->group("Columns (by name, or by position from 1)");
    add_columns("--ignore", selection.ignore, "Leave these out");
    add_columns("--columns", selection.columns, "Use only these");
    add_columns("--categorical", selection.categorical, "Take their values as categories");
    auto const take_weights = [&selection](Words const& settings) {
        std::string setting;  // The commas of a column's name have cut it into pieces.
        for (auto const& piece : settings) {
            setting += (setting.empty() ? "" : ",") + piece;
            if (piece.find('=') != std::string::npos || &piece == &settings.back()) {
                selection.weights.push_back(io::parse_column_weight(std::exchange(setting, "")));
            }
        }
    };
    as_list(command.add_option_function<Words>("--weight", take_weights,
                                               "Make a column count more or less (default: 1)"),
            "COL=W");
}

void add_reading_flags(CLI::App& command, io::ReadOptions& reading) {
    command.option_defaults()->group("Text files (by default recognised from the file)");
    auto* const header = command.add_flag_callback(
        "--header", [&reading] { reading.header = true; }, "The first line names the columns");
    command
        .add_flag_callback(
            "--no-header", [&reading] { reading.header = false; }, "The first line is data")
        ->excludes(header);
    add_count(command, "--skip", "Lines above the table", reading.skip_lines, 0);
    add_count(command, "--skip-footer", "Lines below the table", reading.skip_footer, 0);
    add_word(command, "--separator", "CHAR", "Between cells: a character, tab or space",
             [&reading](auto const& word) { reading.separator = io::parse_separator(word); });
    add_word(
        command, "--decimal", "MARK", "point or comma, for cells like 1,234",
        [&reading](auto const& word) { reading.cells.decimal = io::parse_decimal_mark(word); });
    add_word(command, "--dates", "ORDER", "day-first or month-first, for cells like 01/02/2024",
             [&reading](auto const& word) { reading.cells.dates = io::parse_date_order(word); });
    as_list(command.add_option("--missing", reading.cells.missing, "More marks of a missing cell"),
            "WORD");
}

void add_table_name(CLI::App& command, TableArguments& table) {
    command.add_option("TABLE", table.name, "CSV, TSV, .npy, or an HDF5 data set as file.h5:/path")
        ->type_name("")
        ->required();
}

Command declare_split(CLI::App& program) {
    auto const arguments = std::make_shared<SplitArguments>();
    auto& options = arguments->options;
    auto& command = *program.add_subcommand("split", "Split a table into parts that look alike");
    add_table_name(command, arguments->table);
    auto* const parts =
        add_word(command, "--parts", "SHARES", "In any unit: 80,20 or 0.7,0.15,0.15 or row counts",
                 [&options](auto const& list) { options.shares = parse_shares(list); });
    add_count(command, "--folds", "Equal parts", arguments->folds, 2,
              std::numeric_limits<Part>::max())
        ->excludes(parts);
    add_common_flags(command, arguments->common, "The labels, as row,part lines or as .npy");
    command.add_option("--write-parts", arguments->parts_folder, "Also write one file a part")
        ->type_name("DIR");
    add_word(command, "--method", "NAME",
             fmt::format("{} (default: {})", fmt::join(split_method_names(), ", "), options.method),
             [&options](auto const& name) {
                 auto const known = split_method_names();
                 options.method = known[detail::index_of_name("method", name, known)];
             });
    add_count(command, "--effort",
              fmt::format("From {} (fastest) to {} (most even); default: {}", options.min_effort,
                          options.max_effort, options.effort),
              options.effort, options.min_effort, options.max_effort);
    add_count(command, "--seed", "Gives another split, equally good", options.seed, 0);

    auto& selection = arguments->table.selection;
    add_constraint_columns(command, selection, "Rows with one value stay in one part",
                           "Each part gets its share of each class");
    command.add_flag("--keep-duplicates-together", options.keep_duplicates_together,
                     "Rows that are equal in the columns used stay in one part");
    command
        .add_option("--extend", arguments->extend, "Keep these labels, and place the other rows")
        ->type_name("LABELS");
    add_selection_flags(command, selection);
    add_reading_flags(command, arguments->table.reading);
    command.footer(
        "Examples:\n"
        "  epitome split patients.csv --parts 80,20 -o labels.csv\n"
        "  epitome split visits.csv --folds 5 --group patient --stratify outcome --write-parts cv\n"
        "  epitome split grown.csv --extend labels.csv -o new-labels.csv");
    return {&command, [arguments] { return split_command(*arguments); }};
}

Command declare_score(CLI::App& program) {
    auto const arguments = std::make_shared<ScoreArguments>();
    auto& options = arguments->options;
    auto& command =
        *program.add_subcommand("score", "Measure how even a split is, whoever made it");
    add_table_name(command, arguments->table);
    command.add_option("LABELS", arguments->labels, "Each row's part, as text or .npy")
        ->type_name("")
        ->required();
    add_common_flags(command, arguments->common, "The report (default: standard output)");
    command.add_option("--label-column", arguments->label_column, "Where in LABELS the parts are")
        ->type_name("COL");
    as_list(
        command.add_option("--measures", options.measures,
                           fmt::format("Default: all of {}", fmt::join(options.measures, ", "))),
        "NAME");
    command.add_flag("--exact", options.exact, "Never estimate, however long it takes");
    add_count(command, "--seed", "Of the samples and the random splits", options.seed, 0);

    auto& selection = arguments->table.selection;
    add_constraint_columns(command, selection, "Count the groups that cross parts",
                           "Compare each class with its share");
    add_selection_flags(command, selection);
    add_reading_flags(command, arguments->table.reading);
    command.footer(
        "Examples:\n"
        "  epitome score patients.csv labels.csv\n"
        "  epitome score data.h5:/x folds.npy --measures energy_ratio,mean_gap --json");
    return {&command, [arguments] { return score_command(*arguments); }};
}

}  // namespace

void add_table_commands(CLI::App& program, std::vector<Command>& commands) {
    commands.push_back(declare_split(program));
    commands.push_back(declare_score(program));
}

}  // namespace epitome::cli
