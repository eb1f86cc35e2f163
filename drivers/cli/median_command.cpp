#include "median_command.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "epitome/core/detail/names.hpp"
#include "epitome/core/detail/text.hpp"
#include "epitome/median/detail/check_options.hpp"
#include "io/delimited.hpp"
#include "io/median_output.hpp"
#include "median_summary.hpp"

namespace epitome::cli {
namespace {

std::vector<double> parse_weights(std::string_view text) {
    io::Record record;
    io::DelimitedReader(text, ',', "--weights").next(record);
    std::vector<double> weights;
    for (auto const cell : record.cells) {
        auto const weight = detail::parse_number(cell);
        if (!weight) {
            throw InputError(fmt::format("--weights: {} is not a number. Write them as 2,1,0.5",
                                         detail::excerpt(cell)));
        }
        weights.push_back(*weight);
    }
    return weights;
}

/// Rows in give a row out, and anything else a table.
std::string default_format(io::MedianFiles const& files, detail::NumberedProblem const& problem) {
    auto const holds_rows = [](io::Path const& path) {
        auto const extension = io::extension_of(path);
        return extension == ".txt" || extension == ".npy";
    };
    return problem.base && std::ranges::all_of(files.inputs, holds_rows) ? "txt" : "tsv";
}

/// The format that the user asked for, or empty.
std::string chosen_format(MedianArguments const& arguments) {
    if (arguments.format.empty()) {
        return io::median_format_of(arguments.common.output);
    }
    auto const known = io::median_format_names();
    return known[detail::index_of_name("format", arguments.format, known)];
}

void check_output_is_no_input(io::Path const& output, io::MedianFiles const& files) {
    auto all = files.inputs;
    all.insert(all.end(),
               {files.reference, files.attributes, files.source_graph, files.target_graph});
    io::check_output(output, all);
}

detail::NumberedProblem read_and_number(MedianArguments const& arguments,
                                        io::MedianFiles const& files, io::ReadingNotes& notes) {
    auto weights = parse_weights(arguments.weights);
    auto named = io::read_problem(files, notes);
    named.weights = std::move(weights);
    named.base = arguments.base;
    named.allow_unknown = arguments.allow_unknown;
    detail::check_all_data_is_used(named, arguments.options.distance);
    return detail::number_elements(std::move(named));
}

MedianResult solve(detail::NumberedProblem const& problem, MedianArguments const& arguments) {
    ProgressBar progress("median");
    auto options = arguments.options;
    options.execution = progress.execution(arguments.common.threads);
    return detail::median_of(problem, std::move(options));
}

bool asks_for_search(EvolutionaryOptions const& options) {
    EvolutionaryOptions const usual;
    return options.variant != usual.variant || options.omega != usual.omega || options.iterations ||
           options.sod_threshold || options.min_gain || options.time_limit;
}

std::vector<std::string> warnings_of_options(detail::NumberedProblem const& problem,
                                             MedianOptions const& options) {
    std::vector<std::string> warnings;
    double const total = static_cast<double>(problem.inputs.total_weight()) /
                         static_cast<double>(problem.weight_scale);
    if (options.min_votes && static_cast<double>(*options.min_votes) > total) {
        warnings.push_back(
            fmt::format("no pair can have {} votes, as the inputs' weights sum to {}",
                        *options.min_votes, total));
    }
    if (options.lambda != MedianOptions().lambda && !problem.source_graph) {
        warnings.emplace_back("--lambda has an effect only on the distance structure");
    }
    return warnings;
}

}  // namespace

ExitStatus run_median(MedianArguments const& arguments) {
    auto const& common = arguments.common;
    io::ReadingNotes notes;
    auto files = arguments.files;
    files.inputs = io::expand_folders(files.inputs, notes);
    check_output_is_no_input(common.output, files);
    auto format = chosen_format(arguments);
    detail::check_median_options(arguments.options, 0, 0, true);  // What no input could cure.

    detail::Stopwatch const reading;
    auto const problem = read_and_number(arguments, files, notes);
    double const read_seconds = reading.seconds();
    std::vector<std::string> warnings;
    auto const pass_on = [&](std::vector<std::string> const& more) {
        std::ranges::for_each(more, warn);
        warnings.insert(warnings.end(), more.begin(), more.end());
    };
    pass_on(notes.warnings);
    pass_on(problem.warnings);
    pass_on(warnings_of_options(problem, arguments.options));
    format = format.empty() ? default_format(files, problem) : format;
    io::check_format_fits(format, problem);

    auto const result = solve(problem, arguments);
    auto const report = detail::report_on(problem, result.correspondence);
    pass_on(report.warnings);
    if (result.method != "evolutionary" && asks_for_search(arguments.options.evolutionary)) {
        pass_on({fmt::format("the options of --method evolutionary have no effect on {}",
                             result.method)});
    }
    if (common.writes_result()) {
        io::WrittenMedian const written{problem, result, notes.vocabulary};
        pass_on(io::warnings_of_format(format, written));
        io::write_median(common.output, format, written);
    }
    MedianSummary const summary{problem, arguments.options, result, report, warnings, read_seconds};
    if (common.json) {
        print_json(summary_as_json(summary));
    } else {
        say_summary(summary);
    }
    return ExitStatus::done;
}

}  // namespace epitome::cli
