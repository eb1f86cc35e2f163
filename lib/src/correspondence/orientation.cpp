#include "correspondence/orientation.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "correspondence/letter_case.hpp"

namespace epitome::detail {
namespace {

std::string swapped_warning(InputOrigin const& origin) {
    return fmt::format(
        "{} seems to have source and target swapped. It is counted as written, so its pairs "
        "support no other input's: swap its sides or leave it out",
        origin.name);
}

/// Each element's namesake on the other side, or `unmatched`.
struct Namesakes {
    Namesakes(ElementNames const& sources, ElementNames const& targets)
        : of_source(sources.found_in(targets)), of_target(targets.size(), unmatched) {
        for (Element source = 0; source < std::ssize(of_source); ++source) {
            if (of_source[source] != unmatched) {
                of_target[of_source[source]] = source;
                are_any = true;
            }
        }
    }

    std::vector<Element> of_source;
    std::vector<Element> of_target;
    bool are_any = false;
};

/// How often the other inputs use one input's names on the same side, and on the other.
struct SharedNames {
    bool has_pairs = false;
    std::size_t same = 0;
    std::size_t crossed = 0;
};

/// Counts the uses of one side's elements. `for_each_end(k, visit)` goes through those of input k,
/// and `for_each_namesake` through the namesakes, on this side, of its elements on the other.
template <class Ends, class Others>
std::vector<SharedNames> shared_on_side(std::size_t inputs, std::size_t elements,
                                        Ends const& for_each_end, Others const& for_each_namesake) {
    std::vector<std::uint32_t> uses(elements);
    for (std::size_t k = 0; k < inputs; ++k) {
        for_each_end(k, [&](Element end) { ++uses[end]; });
    }
    std::vector<SharedNames> shared(inputs);
    for (std::size_t k = 0; k < inputs; ++k) {
        SharedNames own;
        for_each_end(k, [&](Element end) {
            --uses[end];
            own.has_pairs = true;
        });
        for_each_end(k, [&](Element end) { own.same += uses[end]; });
        for_each_namesake(k, [&](Element twin) { own.crossed += uses[twin]; });
        for_each_end(k, [&](Element end) { ++uses[end]; });
        shared[k] = own;
    }
    return shared;
}

/// `for_each_pair(k, visit)` calls `visit(source, target)` for each pair of input k.
template <class Pairs>
void warn_of_misplaced(Pairs const& for_each_pair, ElementNames const& sources,
                       ElementNames const& targets, std::span<InputOrigin> origins,
                       std::vector<Message>& warnings, Execution const& execution) {
    if (origins.size() < 2) {
        return;
    }
    Namesakes const namesakes(sources, targets);
    std::array<std::vector<SharedNames>, 2> shared;
    std::array<std::optional<Message>, 2> of_case;
    parallel_for(2, execution, [&](std::size_t side, int) {
        auto const& names = side == 0 ? sources : targets;
        auto const for_each_end = [&](std::size_t k, auto const& visit) {
            for_each_pair(
                k, [&](Element source, Element target) { visit(side == 0 ? source : target); });
        };
        auto const for_each_namesake = [&](std::size_t k, auto const& visit) {
            if (namesakes.are_any) {
                for_each_pair(k, [&](Element source, Element target) {
                    Element const twin =
                        side == 0 ? namesakes.of_target[target] : namesakes.of_source[source];
                    if (twin != unmatched) {
                        visit(twin);
                    }
                });
            }
        };
        shared[side] =
            shared_on_side(origins.size(), names.size(), for_each_end, for_each_namesake);
        of_case[side] =
            warning_of_letter_case(names, side == 0 ? "source" : "target", origins, for_each_end);
    });
    if (std::ranges::count(shared[0], true, &SharedNames::has_pairs) < 2) {
        return;
    }
    for (std::size_t k = 0; k < origins.size(); ++k) {
        auto& origin = origins[k];
        if (origin.is_one_of_many || !shared[0][k].has_pairs) {
            continue;
        }
        std::size_t const same = shared[0][k].same + shared[1][k].same;
        origin.looks_swapped = shared[0][k].crossed + shared[1][k].crossed > 2 * same;
        if (origin.looks_swapped) {
            warnings.emplace_back(swapped_warning(origin));
        } else if (same == 0) {
            warnings.emplace_back(fmt::format(
                "{} shares no element with the other inputs. Are its names spelt another way?",
                origin.name));
        }
    }
    for (auto const& warning : of_case) {
        if (warning) {
            warnings.push_back(*warning);
        }
    }
}

}  // namespace

void warn_of_misplaced_names(NumberedProblem& problem, Execution const& execution) {
    warn_of_misplaced(
        [&](std::size_t k, auto const& visit) { for_each_pair_of(problem, k, visit); },
        problem.sources, problem.targets, problem.origins, problem.warnings, execution);
}

void warn_of_misplaced_names(ListedInputs const& inputs, std::span<InputOrigin> origins,
                             std::vector<Message>& warnings) {
    auto const for_each_pair = [&](std::size_t k, auto const& visit) {
        for (auto const& pair : inputs.alignments[k]) {
            visit(pair.source, pair.target);
        }
    };
    warn_of_misplaced(for_each_pair, inputs.sources, inputs.targets, origins, warnings,
                      {.threads = 1});
}

std::vector<Message> warnings_of_inverses(NumberedProblem const& problem,
                                          CorrespondenceView median) {
    // Among a few elements, an honest input is the median's inverse by chance.
    constexpr std::size_t least_evidence = 5;
    std::vector<Message> warnings;
    std::optional<Namesakes> namesakes;
    for (std::size_t k = 0; k < problem.inputs.size(); ++k) {
        auto const& origin = problem.origins[k];
        if (origin.is_one_of_many || origin.looks_swapped) {
            continue;
        }
        if (!namesakes) {
            namesakes.emplace(problem.sources, problem.targets);
        }
        if (!namesakes->are_any) {
            break;
        }
        std::size_t pairs = 0;
        std::size_t agreeing = 0;
        std::size_t reversed = 0;
        for_each_pair_of(problem, k, [&](Element source, Element target) {
            Element const from = namesakes->of_target[target];
            Element const to = namesakes->of_source[source];
            ++pairs;
            agreeing += median[source] == target ? 1 : 0;
            reversed += from != unmatched && to != unmatched && median[from] == to ? 1 : 0;
        });
        if (2 * reversed > pairs && reversed >= 2 * agreeing + least_evidence) {
            warnings.emplace_back(swapped_warning(origin));
        }
    }
    return warnings;
}

}  // namespace epitome::detail
