#include <memory>

#include "commands.hpp"
#include "io/median_output.hpp"
#include "match_command.hpp"
#include "option_flags.hpp"

namespace epitome::cli {
namespace {

constexpr char const* match_examples = R"(Examples:
  Match the landmarks of two photographs:
    epitome match left.csv right.csv -o pairs.tsv
  Match two molecules, and score each matcher and the median:
    epitome match first.gxl second.gxl --reference truth.tsv -o pairs.tsv
  Use two matchers only, and not the layout that a drawing program has stored:
    epitome match a.graphml b.graphml --matchers rrwm,growth --ignore x,y)";

}  // namespace

void add_match_command(CLI::App& program, std::vector<Command>& commands) {
    auto* const command = program.add_subcommand(
        "match", "Match two graphs or sets of points, by the median of several matchers");
    command->footer(match_examples);
    auto const arguments = std::make_shared<MatchArguments>();
    auto& files = arguments->files;
    command
        ->add_option("A", files.source, "The sources: GraphML, GXL, or a table of points or edges")
        ->type_name("")
        ->required();
    command->add_option("B", files.target, "The targets, likewise")->type_name("")->required();
    add_common_flags(*command, arguments->common,
                     "Write the pairs here, in the extension's format");
    command
        ->add_option("--reference", files.reference,
                     "The true pairs: adds precision, recall and F1")
        ->type_name("FILE");
    add_flags(*command, {{.name = "format",
                          .field = arguments->format,
                          .help = "The output's format, whatever its name",
                          .placeholder = "NAME",
                          .choices = io::median_format_names()}});
    add_flags(*command, options_of(arguments->request), "The match");
    add_flags(*command, options_of(files.text), "Tables of points");
    commands.push_back({command, [arguments] { return match_command(*arguments); }});
}

}  // namespace epitome::cli
