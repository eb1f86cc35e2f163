#include <memory>

#include "commands.hpp"
#include "core/names.hpp"
#include "epitome/jobs/allocation.hpp"
#include "memory.hpp"
#include "option_flags.hpp"
#include "sample_commands.hpp"
#include "table_commands.hpp"

namespace epitome::cli {
namespace {

bool draws_seed(CLI::App const& command) {
    auto const& typed = command.get_option("--seed")->results();
    return !typed.empty() && same_name(typed.back(), "random");
}

void add_table_name(CLI::App& command, TableArguments& table) {
    command
        .add_option("TABLE", table.names,
                    "CSV or TSV, also compressed or as -; .npy; Parquet; or an HDF5 data set as "
                    "file.h5:/path. "
                    "Several files are one table")
        ->type_name("")
        ->required();
}

/// The table takes all the plain words, so the last of them is given back here.
void add_labels(CLI::App& command, TableArguments& table, LabelsArguments& labels) {
    command.add_option("LABELS", labels.file, "Each row's part, as text, .npy or Parquet")
        ->type_name("");
    command.callback([&] {
        if (table.names.size() < 2) {
            throw InputError("LABELS is required");
        }
        labels.file = table.names.back();
        table.names.pop_back();
    });
    command.add_option("--label-column", labels.column, "Where in LABELS the parts are")
        ->type_name("COL");
}

void add_streaming_flags(CLI::App& command, StreamingArguments& streaming) {
    command
        .add_option_function<std::string>(
            "--memory", [&](auto const& size) { streaming.memory = parse_memory(size); },
            "The most that one process may hold, such as 2G; the rest goes to scratch files")
        ->type_name("SIZE");
    command
        .add_option("--scratch", streaming.scratch,
                    "The folder for those files (default: $TMPDIR, or else /tmp)")
        ->type_name("DIR");
}

void add_table_flags(CLI::App& command, Options const& columns, Options const& text) {
    add_flags(command, columns, "Columns (by name, or by position from 1)");
    add_flags(command, text, "Text files (by default recognised from the file)");
}

/// The flags that decide a split. `given` gets their values.
void add_design_flags(CLI::App& command, TableArguments& table, SplitRequest& design,
                      OptionValues& given) {
    auto const own = design.options.is_allocation ? allocation_options(design) : options_of(design);
    add_flags(command, logged(own, given), "The design");
    add_table_flags(command, logged(options_of(design.selection), given),
                    logged(options_of(table.reading), given));
}

/// The flags that `split` and `allocate` share.
Command declare_split_job(CLI::App& command, bool is_allocation) {
    auto const arguments = std::make_shared<SplitArguments>();
    arguments->request.options.is_allocation = is_allocation;
    add_table_name(command, arguments->table);
    command
        .add_option("--extend", arguments->extend, "Keep these labels, and place the other rows")
        ->type_name("LABELS");
    command
        .add_option("--label-column", arguments->label_column, "Where in that file the parts are")
        ->type_name("COL")
        ->needs("--extend");
    add_common_flags(command, arguments->common, "The labels, as row,part lines, .npy or Parquet");
    command.add_option("--write-parts", arguments->parts_folder, "Also write one file a part")
        ->type_name("DIR");
    command
        .add_option("--write-table", arguments->labelled_table,
                    "Also write the table with a column part")
        ->type_name("FILE");
    command
        .add_option("--record", arguments->record,
                    "Where the design is kept (default: beside the labels, as NAME.record.json)")
        ->type_name("FILE");
    add_streaming_flags(command, arguments->streaming);
    add_design_flags(command, arguments->table, arguments->request, arguments->given);
    command.callback([&command, arguments] { arguments->has_drawn_seed = draws_seed(command); });
    return {.flags = &command,
            .run_together = [arguments](auto& team) { return split_command(*arguments, team); }};
}

Command declare_split(CLI::App& program) {
    auto& command = *program.add_subcommand("split", "Split a table into parts that look alike");
    command.footer(
        "Examples:\n"
        "  epitome split patients.csv --parts 80,20 -o labels.csv\n"
        "  epitome split visits.csv --folds 5 --group patient --stratify outcome --write-parts cv\n"
        "  epitome split grown.csv --extend labels.csv -o new-labels.csv\n"
        "  mpirun -n 8 epitome split logs-*.csv.gz --parts 0.1,99.9 --memory 2G -o labels.npy");
    return declare_split_job(command, false);
}

Command declare_allocate(CLI::App& program) {
    auto& command = *program.add_subcommand(
        "allocate", "Allocate rows to a trial's arms, or to plates, by lot");
    command.footer(
        "Examples:\n"
        "  epitome allocate patients.csv --parts control=1,drug=1 --id id -o arms.csv\n"
        "  epitome allocate patients.csv --extend arms.csv -o arms.csv\n"
        "  epitome allocate samples.csv --capacity 96 --method fair -o plates.csv");
    return declare_split_job(command, true);
}

Command declare_score(CLI::App& program) {
    auto const arguments = std::make_shared<ScoreArguments>();
    auto& command =
        *program.add_subcommand("score", "Measure how even a split is, whoever made it");
    add_table_name(command, arguments->table);
    add_labels(command, arguments->table, arguments->labels);
    add_common_flags(command, arguments->common, "The report (default: standard output)");
    add_flags(command, logged(options_of(arguments->request.options), arguments->given));
    add_table_flags(command, logged(options_of(arguments->request.selection), arguments->given),
                    logged(options_of(arguments->table.reading), arguments->given));
    command.footer(
        "Examples:\n"
        "  epitome score patients.csv labels.csv\n"
        "  epitome score data.h5:/x folds.npy --measures energy_ratio,mean_gap --json");
    return {&command, [arguments] { return score_command(*arguments); }};
}

Command declare_effect(CLI::App& program) {
    auto const arguments = std::make_shared<EffectArguments>();
    auto& command =
        *program.add_subcommand("effect", "Test and estimate the effect of a trial's arms");
    add_table_name(command, arguments->table);
    add_labels(command, arguments->table, arguments->labels);
    add_flags(command, options_of(arguments->request));
    command
        .add_option("--record", arguments->record,
                    "The allocation's record (default: the one beside LABELS)")
        ->type_name("FILE");
    add_common_flags(command, arguments->common, "The report (default: standard output)");
    add_design_flags(command, arguments->table, arguments->request.design, arguments->given);
    command.footer(
        "Examples:\n"
        "  epitome effect results.csv arms.csv --outcome pain\n"
        "  epitome effect results.csv arms.csv --outcome days --censored alive --horizon 365");
    return {.flags = &command,
            .run_together = [arguments](auto& team) { return effect_command(*arguments, team); }};
}

Command declare_sample(CLI::App& program) {
    auto const arguments = std::make_shared<SampleArguments>();
    auto& command = *program.add_subcommand("sample", "Draw an even sample with known chances");
    add_table_name(command, arguments->table);
    add_common_flags(command, arguments->common, "The drawn rows, with probability and weight");
    command
        .add_option("--record", arguments->record,
                    "Where the design goes, for epitome estimate (default: beside the sample)")
        ->type_name("FILE");
    add_streaming_flags(command, arguments->streaming);
    add_flags(command, logged(options_of(arguments->request), arguments->given), "The design");
    add_table_flags(command, logged(frame_options(arguments->request.selection), arguments->given),
                    logged(options_of(arguments->table.reading), arguments->given));
    command.footer(
        "Examples:\n"
        "  epitome sample voters.csv --rows 1000 --seed random -o poll.csv\n"
        "  epitome sample firms.csv --rows north=40,south=60 --stratify region -o survey.csv\n"
        "  mpirun -n 8 epitome sample logs-*.csv.gz --rows 0.1% --memory 2G -o subset.csv");
    command.callback([&command, arguments] { arguments->has_drawn_seed = draws_seed(command); });
    return {.flags = &command,
            .run_together = [arguments](auto& team) { return sample_command(*arguments, team); }};
}

Command declare_estimate(CLI::App& program) {
    auto const arguments = std::make_shared<EstimateArguments>();
    auto& command = *program.add_subcommand(
        "estimate", "Estimate a frame's means, shares and totals from a sample's answers");
    command.add_option("FRAME", arguments->frame, "The table that the sample was drawn from")
        ->type_name("")
        ->required();
    // The frame takes all the plain words, so the last of them is given back.
    command.add_option("SAMPLE", arguments->answers.names, "The sample, with the answers added")
        ->type_name("")
        ->expected(1);
    add_flags(command, options_of(arguments->request));
    command
        .add_option("--record", arguments->record, "The sample's record (default: in its folder)")
        ->type_name("FILE");
    add_common_flags(command, arguments->common, "The report (default: standard output)");
    add_flags(command, options_of(arguments->answers.reading),
              "The sample's file (the frame is read as at the draw)");
    command.callback([&frame = arguments->frame, &answers = arguments->answers.names] {
        if (frame.size() < 2) {
            throw InputError("SAMPLE is required");
        }
        answers = {frame.back()};
        frame.pop_back();
    });
    command.footer(
        "Example:\n"
        "  epitome estimate voters.csv poll.csv --outcome vote --by region");
    return {&command, [arguments] { return estimate_command(*arguments); }};
}

}  // namespace

void add_table_commands(CLI::App& program, std::vector<Command>& commands) {
    commands.push_back(declare_split(program));
    commands.push_back(declare_allocate(program));
    commands.push_back(declare_score(program));
    commands.push_back(declare_effect(program));
    commands.push_back(declare_sample(program));
    commands.push_back(declare_estimate(program));
}

}  // namespace epitome::cli
