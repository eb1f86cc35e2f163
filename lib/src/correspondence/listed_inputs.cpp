#include "correspondence/listed_inputs.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "core/parallel.hpp"
#include "correspondence/name_collector.hpp"

namespace epitome::detail {
namespace {

/// By correspondence, one side's end of each pair.
using Ends = std::vector<std::vector<Element>>;

/// `named` receives the sources, which are elements even where no row matches them.
void add_ends_of_rows(ImageRows const& rows, std::size_t side, NameCollector& names, Ends& ends,
                      std::vector<Element>& named) {
    auto const first = named.size();
    for (std::size_t i = 0; side == 0 && i < rows.images.columns(); ++i) {
        named.push_back(
            names.add(rows.columns.empty() ? std::to_string(i + *rows.base) : rows.columns[i]));
    }
    for (std::size_t k = 0; k < rows.images.rows(); ++k) {
        auto& own = ends.emplace_back();
        for (std::size_t i = 0; i < rows.images.columns(); ++i) {
            if (Element const image = rows.images(k, i); image != unmatched) {
                own.push_back(side == 0 ? named[first + i] : names.add(std::to_string(image)));
            }
        }
    }
}

/// The pool that the lists have filled already, if there is one.
std::shared_ptr<NameCollector> collector_for(std::span<NamedInput const> inputs, std::size_t side) {
    for (auto const& input : inputs) {
        if (auto const* const list = std::get_if<PairList>(&input.content);
            list != nullptr && list->pools()[side]) {
            return list->pools()[side];
        }
    }
    return std::make_shared<NameCollector>();
}

/// One side of all inputs, in the numbers of its collector.
struct CollectedSide {
    std::shared_ptr<NameCollector> collector;
    Ends ends = {};
    std::vector<Element> named = {};
};

CollectedSide collect_side(std::span<NamedInput> inputs, std::size_t side) {
    CollectedSide collected{collector_for(inputs, side)};
    auto& [collector, ends, named] = collected;
    for (auto& input : inputs) {
        if (auto const* const rows = std::get_if<ImageRows>(&input.content)) {
            add_ends_of_rows(*rows, side, *collector, ends, named);
        } else {
            ends.push_back(std::get<PairList>(input.content).take_ends(side, *collector));
        }
    }
    if (collector.use_count() == 1) {
        collector->stop_adding();
    }
    return collected;
}

/// Gives the ends their final numbers, and frees the collector.
ElementNames sort_side(CollectedSide& side) {
    auto const collector = std::move(side.collector);
    auto& ends = side.ends;
    // A pool may also hold the names of lists that are no inputs.
    std::vector<std::uint8_t> is_used(collector->size());
    auto const mark = [flags = is_used.data()](std::span<Element const> elements) {
        for (Element const element : elements) {
            flags[element] = 1;
        }
    };
    mark(side.named);
    for (auto const& own : ends) {
        mark(own);
        if (own.size() >= is_used.size() / 2 && std::ranges::find(is_used, 0) == is_used.end()) {
            break;
        }
    }
    auto [names, final_numbers] = collector->sorted(is_used);
    for (auto& own : ends) {
        for (Element& end : own) {
            end = final_numbers[end];
        }
    }
    return std::move(names);
}

}  // namespace

ListedInputs list_by_name(std::vector<NamedInput> inputs, Execution const& execution) {
    ListedInputs listed;
    std::array<CollectedSide, 2> sides;
    parallel_for(2, execution,
                 [&](std::size_t side, int) { sides[side] = collect_side(inputs, side); });
    parallel_for(2, execution, [&](std::size_t side, int) {
        (side == 0 ? listed.sources : listed.targets) = sort_side(sides[side]);
    });
    for (std::size_t k = 0; k < sides[0].ends.size(); ++k) {
        listed.lists.push_back({std::move(sides[0].ends[k]), std::move(sides[1].ends[k])});
    }
    for (std::size_t k = 0; auto& input : inputs) {
        if (auto* const list = std::get_if<PairList>(&input.content)) {
            listed.lists[k++].confidences = list->take_confidences();
        } else {
            k += std::get<ImageRows>(input.content).images.rows();
        }
    }
    return listed;
}

}  // namespace epitome::detail
