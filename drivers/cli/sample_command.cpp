#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/parallel.hpp"
#include "epitome/jobs/streamed_split.hpp"
#include "io/parquet.hpp"
#include "io/record_file.hpp"
#include "io/sample_file.hpp"
#include "memory.hpp"
#include "sample_commands.hpp"

namespace epitome::cli {
namespace {

io::Path record_path(SampleArguments const& arguments) {
    return arguments.record.empty() ? io::record_beside(arguments.common.output) : arguments.record;
}

/// Throws InputError if an output cannot be written, or if answers or a draw would be lost with it.
void check_outputs(SampleArguments const& arguments) {
    auto const& output = arguments.common.output;
    auto const frame = arguments.table.files();
    if (io::extension_of(output) == ".npy" || io::without_packing(output) != output ||
        (io::is_parquet(output) && (frame.size() > 1 || !io::is_parquet(frame.front())))) {
        throw InputError({output.string()},
                         "a sample is plain text, such as .csv, or Parquet if the frame is one "
                         "Parquet file");
    }
    auto const record = record_path(arguments);
    io::check_output(output);
    io::check_output(record);
    io::protect_record(record, false, nullptr);
    auto const earlier = io::peek_at_sample_record(record);
    if (earlier && io::has_contents(output) && file_size(output) != earlier->bytes) {
        throw InputError({output.string()},
                         "this sample has changed since it was drawn, and may hold answers. Name "
                         "another file, or remove this one");
    }
    if (earlier && earlier->has_drawn_seed) {
        throw InputError({record.string()},
                         "this records a draw with a random seed, whose answers cannot be analysed "
                         "without it. Name another output, or remove this record");
    }
}

void write_outputs(SampleArguments const& arguments, io::TableFile& frame, SampleReport& report) {
    auto const& output = arguments.common.output;
    Table headings;
    std::vector<std::string> names;
    for (auto const& column : report.table.encoded.columns) {
        names.push_back(heading_in_sample(column.name, headings.size()));
        headings.push_back({column.name});
    }
    auto const added = io::added_headings(headings);
    if (added != io::added_headings({})) {
        report.warnings.emplace_back(fmt::format(
            "the frame has such a column of its own, so the added ones are called {} and {}",
            added[0], added[1]));
    }
    io::SampleRecord record{.sample = report.sample,
                            .options = arguments.given,
                            .has_drawn_seed = arguments.has_drawn_seed};
    record.options["seed"] = arguments.request.seed;
    std::deque<io::OutputFile> files;
    if (arguments.common.writes_result()) {
        // An unnamed column may stand in the file under any heading.
        std::erase_if(names, [](auto const& name) { return name.starts_with("column_"); });
        names.insert(names.end(), added.begin(), added.end());
        if (!io::peek_at_sample_record(record_path(arguments))) {
            io::check_added_columns(output, names);
        }
        io::SampleWriter writer(files.emplace_back(output), output, report.sample, headings);
        frame.write_sample(writer);
        writer.file.sync();
        std::error_code is_a_stream;
        record.bytes = file_size(writer.file.temporary_path(), is_a_stream);
    }
    if (auto const path = record_path(arguments); !path.empty()) {
        files.emplace_back(path).write(io::record_text(record));
        files.back().sync();
    }
    std::ranges::for_each(files, &io::OutputFile::commit);
}

void show_sample(SampleArguments const& arguments, SampleReport const& report) {
    auto const& sample = report.sample;
    auto const [least, most] = std::ranges::minmax(sample.probabilities);
    auto const certain = std::ranges::count(sample.probabilities, 1.0);
    say_how_read(report.table);
    say(fmt::format("drew {} rows{} with seed {}, at {}{}", sample.rows.size(),
                    report.groups > 0 ? fmt::format(" in {} groups", report.groups) : "",
                    arguments.request.seed,
                    least == most ? fmt::format("a chance of {:.4g} each", least)
                                  : fmt::format("chances from {:.4g} to {:.4g}", least, most),
                    certain > 0 && least < 1 ? fmt::format("; {} are certain", certain) : ""));
    if (record_path(arguments).empty()) {
        say("to estimate from it later, give -o or --record");
    }
    if (arguments.common.json) {
        auto json = json_of(report.table);
        json.update({{"drawn", sample.rows.size()},
                     {"groups", report.groups},
                     {"certain", certain},
                     {"least_probability", least},
                     {"most_probability", most},
                     {"method", arguments.request.method},
                     {"seed", arguments.request.seed},
                     {"warnings", worded(report.warnings)}});
        print_json(json);
    }
    warn_of(report.warnings);
}

}  // namespace

ExitStatus sample_command(SampleArguments const& given, parallel::MpiTeam const& team) {
    auto arguments = given;
    auto& request = arguments.request;
    request.seed = common_seed(team, request.seed);
    int const threads = given.common.threads > 0 ? given.common.threads : team.share_of_cores();
    team.together([&] {
        if (team.leads()) {
            check_outputs(arguments);
        }
    });
    std::shared_ptr<io::TableFile> frame;
    std::optional<SampleReport> report;
    std::string reason = "a pipe has only one reader";
    if (team.size() > 1 ? std::ranges::none_of(given.table.files(), is_pipe)
                        : given.streaming.memory > 0) {
        try {
            auto const streaming = given.streaming.streaming(team);
            arguments.table.reading.scratch = given.streaming.scratch_folder();
            team.together([&] {
                frame = open_table(arguments.table);
                ProgressBar bar("drawing");
                request.execution = team.leads() ? bar.execution(threads) : Execution{threads};
                auto own = run_sample(frame->pieces({streaming.team.rank, streaming.team.size}),
                                      request, streaming);
                take_remarks(streaming.team, *frame, own.table, own.warnings);
                report = std::move(own);
            });
        } catch (NeedsWholeTable const& error) {
            reason = error.what();
        }
    }
    if (!team.leads()) {
        return ExitStatus::done;
    }
    if (!report) {
        if (team.size() > 1) {
            say("this sample is drawn on rank 0 alone, as " + reason);
        }
        if (given.streaming.memory > 0) {
            limit_memory(given.streaming.memory, thread_count({threads}), reason);
        }
        frame = frame ? frame : open_table(arguments.table);
        request.table = read_table(frame, request.selection).table;
        ProgressBar bar("drawing");
        request.execution = bar.execution(threads);
        report = run_sample(request);
    }
    write_outputs(arguments, *frame, *report);
    show_sample(arguments, *report);
    return ExitStatus::done;
}

}  // namespace epitome::cli
