#include "median/named/stacking.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "median/named/name_collector.hpp"
#include "median/named/one_to_one.hpp"

namespace epitome::detail {
namespace {

struct CollectedPairs {
    PairList const* named;  ///< Null for a row, which is one-to-one already.
    std::vector<ElementPair> pairs = {};
};

struct Collector {
    NameCollector sources;
    NameCollector targets;
    std::vector<CollectedPairs> correspondences;

    void operator()(PairList const& list) {
        auto& pairs = correspondences.emplace_back(CollectedPairs{&list}).pairs;
        pairs.reserve(list.size());
        for (std::size_t i = 0; i < list.size(); ++i) {
            pairs.emplace_back(sources.add(list[i].source), targets.add(list[i].target));
        }
    }

    void operator()(ImageRows const& rows) {
        std::vector<Element> columns(rows.images.columns());
        for (std::size_t i = 0; i < columns.size(); ++i) {
            columns[i] = sources.add(rows.columns.empty() ? std::to_string(i + *rows.base)
                                                          : rows.columns[i]);
        }
        for (std::size_t k = 0; k < rows.images.rows(); ++k) {
            auto& pairs = correspondences.emplace_back(CollectedPairs{nullptr}).pairs;
            for (std::size_t i = 0; i < columns.size(); ++i) {
                if (Element const image = rows.images(k, i); image != unmatched) {
                    pairs.emplace_back(columns[i], targets.add(std::to_string(image)));
                }
            }
        }
    }
};

Matrix<Element> take_rows(std::span<NamedInput> inputs, std::size_t rows, std::size_t columns) {
    auto const take = [](NamedInput& input) {
        return std::exchange(std::get<ImageRows>(input.content).images, {});
    };
    if (inputs.size() == 1) {
        return take(inputs.front());
    }
    std::vector<Element> values;
    values.reserve(rows * columns);
    for (auto& input : inputs) {
        auto const images = take(input);
        values.insert(values.end(), images.values().begin(), images.values().end());
    }
    return {std::move(values), rows, columns};
}

}  // namespace

std::optional<StackedInputs> stack_as_numbers(std::span<NamedInput> inputs) {
    std::size_t row_count = 0;
    Element largest = unmatched;
    for (auto const& input : inputs) {
        auto const* const rows = std::get_if<ImageRows>(&input.content);
        if (rows == nullptr || !rows->columns.empty()) {
            return std::nullopt;
        }
        row_count += rows->images.rows();
        for (Element const image : rows->images.values()) {
            largest = std::max(largest, image);
        }
    }
    auto const& first = std::get<ImageRows>(inputs.front().content);
    int const base = *first.base;
    auto const sources = first.images.columns();
    auto const targets = std::max<std::int64_t>(sources, largest + 1 - base);
    // Methods keep arrays over the targets, which a few large images must not blow up.
    constexpr std::size_t targets_per_source = 4;
    constexpr std::size_t few_targets = 10'000;
    if (std::cmp_greater(targets, targets_per_source * sources + few_targets)) {
        return std::nullopt;
    }
    auto images = take_rows(inputs, row_count, sources);
    for (Element& image : images.values()) {
        image = std::max(image - base, unmatched);
    }
    return StackedInputs{std::move(images), ElementNames::counted_from(base, sources),
                         ElementNames::counted_from(base, targets)};
}

StackedInputs stack_by_name(std::span<NamedInput const> inputs, std::span<InputOrigin> origins) {
    Collector collected;
    for (auto const& input : inputs) {
        std::visit(collected, input.content);
    }
    auto [sources, final_sources] = collected.sources.sorted();
    auto [targets, final_targets] = collected.targets.sorted();

    Matrix<Element> images(origins.size(), sources.size(), unmatched);
    OneToOneRule rule(sources.size(), targets.size());
    for (std::size_t k = 0; k < images.rows(); ++k) {
        auto [named, pairs] = std::move(collected.correspondences[k]);
        for (auto& [source, target] : pairs) {
            source = final_sources[source];
            target = final_targets[target];
            if (named == nullptr) {
                images(k, source) = target;
            }
        }
        if (named != nullptr) {
            rule.apply(*named, pairs, images.row(k), origins[k]);
        }
    }
    return {std::move(images), std::move(sources), std::move(targets)};
}

}  // namespace epitome::detail
