#include <limits>
#include <memory>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "commands.hpp"
#include "flag_kinds.hpp"
#include "io/median_output.hpp"
#include "median_command.hpp"

namespace epitome::cli {
namespace {

constexpr char const* examples = R"(Examples:
  Merge ontology alignments, keep what two of them propose, and score the result:
    epitome median systems/ --min-votes 2 --reference truth.rdf -o merged.rdf
  Find the consensus of rankings:
    epitome median ballots.soc --distance kendall -o consensus.soc
  Trust the first of three lists twice as much as the others:
    epitome median a.tsv b.tsv c.csv --weights 2,1,1
  Combine graph matchings, minding the edges that they preserve:
    epitome median matchings/ --distance structure --source-graph g.graphml --target-graph h.tsv)";

std::string one_of(std::vector<std::string> const& names) {
    return fmt::format("{}", fmt::join(names, ", "));
}

void add_input_flags(CLI::App& command, MedianArguments& arguments) {
    command
        .add_option("INPUT", arguments.files.inputs,
                    "Files or folders: Alignment RDF (.rdf, .xml), SSSOM (.sssom.tsv), pairs "
                    "(.tsv, .csv), PrefLib (.soc), permutation rows (.txt, .npy)")
        ->type_name("")
        ->required();
    add_common_flags(command, arguments.common, "Write the median here, in the extension's format");
    command.add_option(
        "--format", arguments.format,
        "The output's format, whatever its name: " + one_of(io::median_format_names()));
    command.add_option("--weights", arguments.weights, "One for each file, or for each row")
        ->type_name("W,...");
    command
        .add_option("--reference", arguments.files.reference,
                    "The true pairs: adds precision, recall and F1")
        ->type_name("FILE");
    add_count(command, "--base", "Rows count from 0 or 1 (default: as they show)", arguments.base,
              0, 1);
}

void add_objective_flags(CLI::App& command, MedianOptions& options) {
    command.add_option("--method", options.method,
                       one_of(median_method_names()) + " (default: exact where there is a way)");
    command.add_option("--distance", options.distance, one_of(distance_names()))
        ->capture_default_str();
    add_count(command, "--min-votes",
              "Keep the heaviest one-to-one set of pairs that at least N inputs propose",
              options.min_votes, 1);
}

void add_distance_flags(CLI::App& command, MedianArguments& arguments) {
    auto const add = [&](std::string const& name, auto& value, std::string const& help) {
        return command.add_option(name, value, help)->group("Attributes and graphs");
    };
    auto& files = arguments.files;
    add("--attributes", files.attributes, "For attribute: a target's name and numbers in each row")
        ->type_name("FILE");
    add("--unmatched-cost", arguments.options.unmatched_cost,
        "For attribute: unmatched against matched (default: half the largest distance)");
    add("--source-graph", files.source_graph, "For structure: GraphML or a list of edges")
        ->type_name("FILE");
    add("--target-graph", files.target_graph, "For structure: the same on the targets")
        ->type_name("FILE");
    add("--lambda", arguments.options.lambda, "For structure: the weight of the edges")
        ->capture_default_str();
    command
        .add_flag("--allow-unknown", arguments.allow_unknown,
                  "Accept nodes and attribute rows that no input names")
        ->group("Attributes and graphs");
}

void add_evolutionary_flags(CLI::App& command, EvolutionaryOptions& options) {
    for (auto* const flag : {
             command.add_option("--variant", options.variant,
                                "default, or paper for the method as published"),
             add_count(command, "--omega", "Weighted means of each pair, 1 to 3 (default: 3)",
                       options.omega, 1, 3),
             add_count(command, "--iterations", "Stop after so many iterations", options.iterations,
                       0, std::numeric_limits<int>::max()),
             command.add_option("--sod-threshold", options.sod_threshold,
                                "Stop at an SOD this low"),
             command.add_option("--min-gain", options.min_gain,
                                "Stop when an iteration gains less"),
             command.add_option("--time-limit", options.time_limit,
                                "Stop after so many seconds, with the best so far"),
             add_count(command, "--seed", "Another seed gives another search", options.seed, 0),
         }) {
        flag->group("The evolutionary method");
    }
}

}  // namespace

void add_median_command(CLI::App& program, std::vector<Command>& commands) {
    auto* const command = program.add_subcommand(
        "median", "Find the correspondence with the least sum of distances (SOD) to the inputs");
    command->footer(examples);
    auto const arguments = std::make_shared<MedianArguments>();
    add_input_flags(*command, *arguments);
    add_objective_flags(*command, arguments->options);
    add_distance_flags(*command, *arguments);
    add_evolutionary_flags(*command, arguments->options.evolutionary);
    commands.push_back({command, [arguments] { return run_median(*arguments); }});
}

}  // namespace epitome::cli
