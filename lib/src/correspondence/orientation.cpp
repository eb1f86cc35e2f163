#include "correspondence/orientation.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "correspondence/inverse.hpp"
#include "correspondence/letter_case.hpp"
#include "correspondence/numbering.hpp"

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
        : of_source(sources.found_in(targets)),
          of_target(inverse(of_source, targets.size())),
          are_any(std::ranges::count(of_source, unmatched) < std::ssize(of_source)) {}

    std::vector<Element> of_source;
    std::vector<Element> of_target;
    bool are_any;
};

/// How often the other inputs use one input's names on the same side, and on the other.
struct SharedNames {
    std::size_t same = 0;
    std::size_t crossed = 0;
};

/// Adds the counts for the elements of one side. `twins` has the namesake among them of each
/// element of the other side.
void count_shared(std::span<NumberedPairs const> lists, std::size_t side, std::size_t elements,
                  std::span<Element const> twins, std::span<SharedNames> shared) {
    std::vector<std::uint32_t> uses(elements);
    auto const add_uses = [&](NumberedPairs const& list, int change) {
        for (Element const end : list.ends(side)) {
            uses[end] += change;
        }
    };
    for (auto const& list : lists) {
        add_uses(list, 1);
    }
    for (std::size_t k = 0; k < lists.size(); ++k) {
        add_uses(lists[k], -1);
        auto [same, crossed] = shared[k];
        for (Element const end : lists[k].ends(side)) {
            same += uses[end];
        }
        for (Element const end : lists[k].ends(1 - side)) {
            crossed += twins[end] == unmatched ? 0 : uses[twins[end]];
        }
        shared[k] = {same, crossed};
        add_uses(lists[k], 1);
    }
}

/// The usual case, which is quick to see: each input shares a source with the first.
bool all_meet_the_first(ListedInputs const& inputs) {
    std::vector<bool> is_in_first(inputs.sources.size());
    for (Element const source : inputs.lists.front().sources) {
        is_in_first[source] = true;
    }
    return std::ranges::all_of(inputs.lists, [&](NumberedPairs const& list) {
        return std::ranges::any_of(list.sources, [&](Element each) { return is_in_first[each]; });
    });
}

void warn_of_strangers(ListedInputs const& inputs, std::span<InputOrigin> origins,
                       std::vector<Message>& warnings, Execution const& execution) {
    Namesakes const namesakes(inputs.sources, inputs.targets);
    if (!namesakes.are_any && all_meet_the_first(inputs)) {
        return;
    }
    std::array<std::vector<SharedNames>, 2> by_side;
    by_side.fill(std::vector<SharedNames>(origins.size()));
    parallel_for(2, execution, [&](std::size_t side, int) {
        count_shared(inputs.lists, side, (side == 0 ? inputs.sources : inputs.targets).size(),
                     side == 0 ? namesakes.of_target : namesakes.of_source, by_side[side]);
    });
    for (std::size_t k = 0; k < origins.size(); ++k) {
        auto& origin = origins[k];
        if (origin.is_one_of_many || inputs.lists[k].size() == 0) {
            continue;
        }
        auto const same = by_side[0][k].same + by_side[1][k].same;
        origin.looks_swapped = by_side[0][k].crossed + by_side[1][k].crossed > 2 * same;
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

void warn_of_misplaced_names(ListedInputs const& inputs, std::span<InputOrigin> origins,
                             std::vector<Message>& warnings, Execution const& execution) {
    if (std::ranges::count_if(inputs.lists, [](auto const& list) { return list.size() > 0; }) < 2) {
        return;
    }
    std::array<std::optional<Message>, 2> of_case;
    parallel_for(2, execution, [&](std::size_t side, int) {
        of_case[side] = warning_of_letter_case(inputs, side, origins);
    });
    warn_of_strangers(inputs, origins, warnings, execution);
    for (auto const& warning : of_case) {
        if (warning) {
            warnings.push_back(*warning);
        }
    }
}

std::vector<Message> warnings_of_inverses(NumberedProblem const& problem,
                                          CorrespondenceView median) {
    // Among a few elements, an honest input is the median's inverse by chance.
    constexpr std::size_t least_evidence = 5;
    std::vector<Message> warnings;
    if (std::ranges::all_of(problem.origins, &InputOrigin::is_one_of_many)) {
        return warnings;
    }
    Namesakes const namesakes(problem.sources, problem.targets);
    for (std::size_t k = 0; k < problem.inputs.size() && namesakes.are_any; ++k) {
        auto const& origin = problem.origins[k];
        if (origin.is_one_of_many || origin.looks_swapped) {
            continue;
        }
        std::size_t pairs = 0;
        std::size_t agreeing = 0;
        std::size_t reversed = 0;
        for_each_pair_of(problem, k, [&](Element source, Element target) {
            ++pairs;
            agreeing += median[source] == target ? 1 : 0;
        });
        if (pairs < 2 * agreeing + least_evidence) {
            continue;
        }
        for_each_pair_of(problem, k, [&](Element source, Element target) {
            Element const from = namesakes.of_target[target];
            Element const to = namesakes.of_source[source];
            reversed += from != unmatched && to != unmatched && median[from] == to ? 1 : 0;
        });
        if (2 * reversed > pairs && reversed >= 2 * agreeing + least_evidence) {
            warnings.emplace_back(swapped_warning(origin));
        }
    }
    return warnings;
}

}  // namespace epitome::detail
