#include <memory>
#include <string>
#include <vector>

#include "commands.hpp"
#include "io/median_output.hpp"
#include "option_flags.hpp"
#include "pair_commands.hpp"

namespace epitome::cli {
namespace {

constexpr char const* median_examples = R"(Examples:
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

constexpr char const* consensus_examples = R"(Examples:
  Keep the pairs that are probably true, and score them:
    epitome consensus systems/ --reference truth.rdf -o merged.rdf
  Ask a curator about 50 pairs, and then use the answers:
    epitome consensus systems/ -o merged.tsv --review 50 --queue first.tsv
    epitome consensus systems/ -o merged.tsv --verdicts first.tsv
  Draw the inputs' agreement and the disputed pairs:
    epitome consensus systems/ --all -o all.tsv && epitome-report all.tsv -o page.html)";

template <class Request>
void add_pair_flags(CLI::App& command, PairArguments<Request>& arguments, std::string const& inputs,
                    std::vector<std::string> const& formats) {
    command.add_option("INPUT", arguments.files.inputs, inputs)->type_name("")->required();
    add_common_flags(command, arguments.common,
                     "Write the " + command.get_name() + " here, in the extension's format");
    add_flags(command, {{.name = "format",
                         .field = arguments.format,
                         .help = "The output's format, whatever its name",
                         .placeholder = "NAME",
                         .choices = formats}});
}

/// Those of a median, without the side files of its distances.
Options consensus_input_options(io::MedianFiles& files) {
    auto options = options_of(files);
    std::erase_if(options, [](Option const& option) {
        return option.name == "attributes" || option.name.ends_with("-graph");
    });
    return options;
}

/// In `a.tsv --labels x.tsv y.tsv`, the last file would vote.
void refuse_stray_input(CLI::App const& command) {
    bool has_inputs = false;
    std::string last;
    for (auto const* const option : command.parse_order()) {
        if (has_inputs && option->get_positional() &&
            (last == "--labels" || last == "--verdicts")) {
            throw InputError(last +
                             " takes one word, so the next file would be an input. Join several "
                             "files with commas, and name the inputs together");
        }
        has_inputs = has_inputs || option->get_positional();
        last = option->get_name();
    }
}

}  // namespace

void add_median_command(CLI::App& program, std::vector<Command>& commands) {
    auto* const command = program.add_subcommand(
        "median", "Find the correspondence with the least sum of distances (SOD) to the inputs");
    command->footer(median_examples);
    auto const arguments = std::make_shared<MedianArguments>();
    add_pair_flags(*command, *arguments,
                   "Files or folders: Alignment RDF (.rdf, .xml), SSSOM (.sssom.tsv), pairs "
                   "(.tsv, .csv), rankings (.soc, .soi, .toc, .toi, or a table), permutation "
                   "rows (.txt, .npy)",
                   io::median_format_names());
    add_flags(*command, options_of(arguments->request.options), "The median");
    add_flags(*command, options_of(arguments->request.problem) + options_of(arguments->files),
              "The inputs");
    commands.push_back({command, [arguments] { return median_command(*arguments); }});
}

void add_consensus_command(CLI::App& program, std::vector<Command>& commands) {
    auto* const command = program.add_subcommand(
        "consensus", "Find which pairs of several alignments are probably true");
    command->footer(consensus_examples);
    auto const arguments = std::make_shared<ConsensusArguments>();
    add_pair_flags(*command, *arguments,
                   "Files or folders, as for median: Alignment RDF (.rdf, .xml), SSSOM "
                   "(.sssom.tsv), pairs (.tsv, .csv), rows of images (.txt, .npy)",
                   io::consensus_format_names());
    add_flags(*command, options_of(arguments->request) + options_of(arguments->sheets),
              "The consensus");
    add_flags(*command, consensus_input_options(arguments->files), "The inputs");
    commands.push_back({command, [command, arguments] {
                            refuse_stray_input(*command);
                            return consensus_command(*arguments);
                        }});
}

}  // namespace epitome::cli
