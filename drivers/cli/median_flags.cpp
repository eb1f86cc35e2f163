#include <memory>

#include "commands.hpp"
#include "io/median_output.hpp"
#include "median_command.hpp"
#include "option_flags.hpp"

namespace epitome::cli {
namespace {

constexpr char const* examples = R"(Examples:
  Merge ontology alignments, keep what two of them propose, and score the result:
    epitome median systems/ --min-votes 2 --reference truth.rdf -o merged.rdf
  Find the consensus of rankings:
    epitome median ballots.soc -o consensus.soc
  Merge lists of the top genes, each best first, and allow ties:
    epitome median study1.txt study2.txt study3.txt --as orderings --ties
  Trust the first of three lists twice as much as the others:
    epitome median a.tsv b.tsv c.csv --weights 2,1,1
  Combine graph matchings, minding the graphs' attributes and edges:
    epitome median matchings/ --source-graph g.graphml --target-graph h.tsv)";

}  // namespace

void add_median_command(CLI::App& program, std::vector<Command>& commands) {
    auto* const command = program.add_subcommand(
        "median", "Find the correspondence with the least sum of distances (SOD) to the inputs");
    command->footer(examples);
    auto const arguments = std::make_shared<MedianArguments>();
    command
        ->add_option("INPUT", arguments->files.inputs,
                     "Files or folders: Alignment RDF (.rdf, .xml), SSSOM (.sssom.tsv), pairs "
                     "(.tsv, .csv), rankings (.soc, .soi, .toc, .toi, or a table), permutation "
                     "rows (.txt, .npy)")
        ->type_name("")
        ->required();
    add_common_flags(*command, arguments->common,
                     "Write the median here, in the extension's format");
    add_flags(*command, {{.name = "format",
                          .field = arguments->format,
                          .help = "The output's format, whatever its name",
                          .placeholder = "NAME",
                          .choices = io::median_format_names()}});
    add_flags(*command, options_of(arguments->request.options), "The median");
    add_flags(*command, options_of(arguments->request.problem) + options_of(arguments->files),
              "The inputs");

    commands.push_back({command, [arguments] { return median_command(*arguments); }});
}

}  // namespace epitome::cli
