#include <memory>

#include "commands.hpp"
#include "option_flags.hpp"
#include "table_commands.hpp"

namespace epitome::cli {
namespace {

void add_table_name(CLI::App& command, TableArguments& table) {
    command.add_option("TABLE", table.name, "CSV, TSV, .npy, or an HDF5 data set as file.h5:/path")
        ->type_name("")
        ->required();
}

void add_table_flags(CLI::App& command, TableArguments& table, Selection& selection) {
    add_flags(command, options_of(selection), "Columns (by name, or by position from 1)");
    add_flags(command, options_of(table.reading),
              "Text files (by default recognised from the file)");
}

Command declare_split(CLI::App& program) {
    auto const arguments = std::make_shared<SplitArguments>();
    auto& command = *program.add_subcommand("split", "Split a table into parts that look alike");
    add_table_name(command, arguments->table);
    add_flags(command, options_of(arguments->request));
    command
        .add_option("--extend", arguments->extend, "Keep these labels, and place the other rows")
        ->type_name("LABELS");
    add_common_flags(command, arguments->common, "The labels, as row,part lines or as .npy");
    command.add_option("--write-parts", arguments->parts_folder, "Also write one file a part")
        ->type_name("DIR");
    add_table_flags(command, arguments->table, arguments->request.selection);
    command.footer(
        "Examples:\n"
        "  epitome split patients.csv --parts 80,20 -o labels.csv\n"
        "  epitome split visits.csv --folds 5 --group patient --stratify outcome --write-parts cv\n"
        "  epitome split grown.csv --extend labels.csv -o new-labels.csv");
    return {&command, [arguments] { return split_command(*arguments); }};
}

Command declare_score(CLI::App& program) {
    auto const arguments = std::make_shared<ScoreArguments>();
    auto& command =
        *program.add_subcommand("score", "Measure how even a split is, whoever made it");
    add_table_name(command, arguments->table);
    command.add_option("LABELS", arguments->labels, "Each row's part, as text or .npy")
        ->type_name("")
        ->required();
    add_common_flags(command, arguments->common, "The report (default: standard output)");
    command.add_option("--label-column", arguments->label_column, "Where in LABELS the parts are")
        ->type_name("COL");
    add_flags(command, options_of(arguments->request.options));
    add_table_flags(command, arguments->table, arguments->request.selection);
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
