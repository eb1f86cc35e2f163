#include "jobs/named/orientation.hpp"

#include <algorithm>

#include <fmt/format.h>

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
        : of_source(sources.found_in(targets)), of_target(targets.found_in(sources)) {}

    std::vector<Element> of_source;
    std::vector<Element> of_target;
};

template <class Visit>
void for_each_pair(CorrespondenceView input, Visit visit) {
    for (std::size_t source = 0; source < input.size(); ++source) {
        if (input[source] != unmatched) {
            visit(static_cast<Element>(source), input[source]);
        }
    }
}

template <class Visit>
void for_each_pair(Alignment const& input, Visit visit) {
    for (auto const& pair : input) {
        visit(pair.source, pair.target);
    }
}

template <class Inputs>
void warn_of_misplaced(Inputs const& inputs, ElementNames const& sources,
                       ElementNames const& targets, std::span<InputOrigin> origins,
                       std::vector<Message>& warnings) {
    std::vector<std::size_t> source_uses(sources.size());
    std::vector<std::size_t> target_uses(targets.size());
    auto const count_uses = [&](std::size_t k, int step) {
        for_each_pair(inputs[k], [&](Element source, Element target) {
            source_uses[source] += step;
            target_uses[target] += step;
        });
    };
    std::vector<std::size_t> sizes(inputs.size());
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        count_uses(k, 1);
        for_each_pair(inputs[k], [&](Element, Element) { ++sizes[k]; });
    }
    if (std::ranges::count_if(sizes, [](std::size_t size) { return size > 0; }) < 2) {
        return;
    }
    Namesakes const namesakes(sources, targets);
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        auto& origin = origins[k];
        if (origin.is_one_of_many || sizes[k] == 0) {
            continue;
        }
        // How often the other inputs use this one's names on the same side, and on the other.
        std::size_t same = 0;
        std::size_t crossed = 0;
        count_uses(k, -1);
        for_each_pair(inputs[k], [&](Element source, Element target) {
            same += source_uses[source] + target_uses[target];
            if (Element const twin = namesakes.of_source[source]; twin != unmatched) {
                crossed += target_uses[twin];
            }
            if (Element const twin = namesakes.of_target[target]; twin != unmatched) {
                crossed += source_uses[twin];
            }
        });
        count_uses(k, 1);
        origin.looks_swapped = crossed > 2 * same;
        if (origin.looks_swapped) {
            warnings.emplace_back(swapped_warning(origin));
        } else if (same == 0) {
            warnings.emplace_back(fmt::format(
                "{} shares no element with the other inputs. Are its names spelt another way?",
                origin.name));
        }
    }
}

}  // namespace

void warn_of_misplaced_names(NumberedProblem& problem) {
    warn_of_misplaced(problem.inputs, problem.sources, problem.targets, problem.origins,
                      problem.warnings);
}

void warn_of_misplaced_names(ListedInputs const& inputs, std::span<InputOrigin> origins,
                             std::vector<Message>& warnings) {
    warn_of_misplaced(inputs.alignments, inputs.sources, inputs.targets, origins, warnings);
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
        std::size_t pairs = 0;
        std::size_t agreeing = 0;
        std::size_t reversed = 0;
        for_each_pair(problem.inputs[k], [&](Element source, Element target) {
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
