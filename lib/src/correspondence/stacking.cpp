#include "correspondence/stacking.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "core/huge_pages.hpp"
#include "core/parallel.hpp"
#include "correspondence/image_rows.hpp"
#include "correspondence/one_to_one.hpp"
#include "correspondence/weights.hpp"

namespace epitome::detail {
namespace {

/// Whether a matrix of images would be large, and nearly all of it unmatched.
bool is_sparse(ListedInputs const& inputs) {
    constexpr std::size_t few_images = 100'000;
    constexpr std::size_t images_a_pair = 16;
    std::size_t pairs = 0;
    for (auto const& list : inputs.lists) {
        pairs += list.size();
    }
    return inputs.lists.size() * inputs.sources.size() >
           std::max(few_images, images_a_pair * pairs);
}

/// The pairs of `images`, sorted, where only `sources` may be matched. It leaves them unmatched.
std::vector<ElementPair> take_pairs(std::span<Element> images, std::span<Element const> sources) {
    std::vector<ElementPair> pairs;
    for (Element const source : sources) {
        if (images[source] != unmatched) {
            pairs.emplace_back(source, std::exchange(images[source], unmatched));
        }
    }
    std::ranges::sort(pairs);
    return pairs;
}

void check_stack_fits(std::size_t inputs, std::size_t sources) {
    constexpr std::size_t most_images = 1'000'000'000;
    if (inputs * sources > most_images) {
        throw InputError(
            fmt::format("{} inputs times {} different sources is more than the limit of {}, as "
                        "each input takes "
                        "memory for every source. Do the inputs all match the same elements?",
                        inputs, sources, most_images));
    }
}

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

std::vector<InputOrigin> origins_of(std::span<NamedInput const> inputs) {
    std::vector<InputOrigin> origins;
    for (auto const& input : inputs) {
        auto const counts = counts_of(input);
        for (std::size_t row = 0; row < counts.size(); ++row) {
            origins.push_back({.name = counts.size() == 1 ? input.name : name_of_row(input, row),
                               .is_one_of_many = counts.size() > 1,
                               .count = counts[row],
                               .other_relations = input.other_relations});
        }
    }
    return origins;
}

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

StackedInputs stack_by_name(ListedInputs inputs, std::span<InputOrigin> origins, bool takes_lists,
                            Execution const& execution) {
    bool const keeps_lists = takes_lists && is_sparse(inputs);
    std::size_t const columns = keeps_lists ? 0 : inputs.sources.size();
    check_stack_fits(origins.size(), columns);
    std::vector<Element> cells;
    reserve_large(cells, origins.size() * columns);
    cells.assign(origins.size() * columns, unmatched);
    StackedInputs stacked{.images = {std::move(cells), origins.size(), columns},
                          .sources = std::move(inputs.sources),
                          .targets = std::move(inputs.targets)};
    stacked.lists.resize(keeps_lists ? origins.size() : 0);

    OneToOneRule rule(stacked.sources, stacked.targets);
    std::vector<std::pair<OneToOneRule::Scratch, Correspondence>> spaces(thread_count(execution));
    parallel_for(origins.size(), execution, [&](std::size_t k, int thread) {
        auto const list = std::move(inputs.lists[k]);
        auto& [scratch, images] = spaces[thread];
        if (keeps_lists) {
            images.resize(stacked.sources.size(), unmatched);
            rule.apply(list, images, origins[k], scratch);
            stacked.lists[k] = take_pairs(images, list.sources);
        } else {
            rule.apply(list, stacked.images.row(k), origins[k], scratch);
        }
    });
    return stacked;
}

}  // namespace epitome::detail
