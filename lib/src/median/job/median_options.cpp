#include "core/names.hpp"
#include "epitome/jobs/median_job.hpp"

namespace epitome {

Options options_of(NamedProblem& problem) {
    return {
        {"weights", problem.weights, "One for each input, or for each row", "W"},
        {"base", problem.base, "Whether rows count from 0 or 1; by default they show it", "N", 0,
         1},
        {"allow-unknown", problem.allow_unknown,
         "Accept nodes and attribute rows that no input names"},
        {"less-is-better", problem.less_is_better,
         "For scores: the columns, judges or files whose least is best", "NAME"},
    };
}

Options options_of(MedianOptions& options) {
    auto& search = options.evolutionary;
    auto const of_search = [](Option option) {
        option.methods = {"evolutionary"};
        return option;
    };
    return {
        {.name = "method",
         .field = options.method,
         .help = "By default exact where there is a way",
         .placeholder = "NAME",
         .choices = median_method_names()},
        {.name = "distance",
         .field = options.distance,
         .help = "What the SOD adds up; kendall for plain rankings, graph with graphs",
         .placeholder = "NAME",
         .choices = distance_names()},
        {.name = "unranked",
         .field = OptionField::taking<std::string>(
             [&options](auto const& word) {
                 options.unranked = same_name(word, "ignore") ? Unranked::ignore : Unranked::last;
             },
             std::string("last")),
         .help =
             "For rankings: whether an item that one leaves out is below the others, or unknown",
         .placeholder = "RULE",
         .choices = {"last", "ignore"}},
        {"ties", options.ties, "For kendall: the median may tie items"},
        {"lambda", options.lambda, "For graph and structure: the weight of the graphs", "X"},
        {"unmatched-cost", options.unmatched_cost,
         "For attribute: unmatched against matched; by default half the largest distance", "X"},
        {.name = "min-votes",
         .field = options.min_votes,
         .help = "Keep the heaviest one-to-one set of pairs that at least N inputs propose",
         .placeholder = "N",
         .least = 1,
         .methods = {"minimisation", "minimisation-dense", "minimisation-hungarian"}},
        of_search({.name = "variant",
                   .field = search.variant,
                   .help = "The search with local moves, or as published",
                   .placeholder = "NAME",
                   .choices = evolutionary_variant_names()}),
        of_search({"omega", search.omega, "Weighted means of each pair, 1 to 3", "N", 1, 3}),
        of_search({"iterations", search.iterations, "Stop after so many iterations", "N"}),
        of_search({"sod-threshold", search.sod_threshold, "Stop at an SOD this low", "X"}),
        of_search({"min-gain", search.min_gain, "Stop when an iteration gains less", "X"}),
        {.name = "time-limit",
         .field = search.time_limit,
         .help =
             "Stop a search or a proof under kendall after so many seconds, with the best so far",
         .placeholder = "SECONDS",
         .methods = {"evolutionary"}},
        {"seed", search.seed, "Another seed gives another search", "N"},
    };
}

}  // namespace epitome
