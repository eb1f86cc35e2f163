#include "jobs/named/stacking.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "jobs/named/image_rows.hpp"
#include "jobs/named/name_collector.hpp"
#include "jobs/named/one_to_one.hpp"
#include "jobs/named/weights.hpp"

namespace epitome::detail {
namespace {

struct CollectedPairs {
    PairList const* named;  ///< Null for a row, which is one-to-one already.
    std::span<std::size_t const> lines = {};
    std::vector<ElementPair> pairs = {};
};

struct Collector {
    NameCollector sources;
    NameCollector targets;
    std::vector<CollectedPairs> correspondences;

    void add(NamedInput const& input) {
        auto const* const rows = std::get_if<ImageRows>(&input.content);
        rows != nullptr ? add(*rows) : add(std::get<PairList>(input.content));
    }

    void add(PairList const& list) {
        auto& pairs = correspondences.emplace_back(CollectedPairs{&list}).pairs;
        pairs.reserve(list.size());
        for (std::size_t i = 0; i < list.size(); ++i) {
            pairs.emplace_back(sources.add(list[i].source), targets.add(list[i].target));
        }
    }

    void add(ImageRows const& rows) {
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

void note_conflict_lines(std::span<ElementPair const> pairs, std::span<std::size_t const> lines,
                         InputOrigin& origin) {
    auto const& lost = origin.conflicting;
    origin.conflict_lines.resize(lost.size());
    for (std::size_t i = 0; i < lines.size(); ++i) {
        if (auto const found = std::ranges::equal_range(lost, pairs[i]); !found.empty()) {
            origin.conflict_lines[found.begin() - lost.begin()] = lines[i];
        }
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

ListedInputs list_by_name(std::span<NamedInput const> inputs) {
    Collector collected;
    for (auto const& input : inputs) {
        collected.add(input);
    }
    auto [sources, final_sources] = collected.sources.sorted();
    auto [targets, final_targets] = collected.targets.sorted();
    std::vector<Alignment> alignments;
    for (auto& correspondence : collected.correspondences) {
        auto const [named, lines, pairs] = std::move(correspondence);
        auto& alignment = alignments.emplace_back(pairs.size());
        for (std::size_t i = 0; i < pairs.size(); ++i) {
            alignment[i] = {final_sources[pairs[i].first], final_targets[pairs[i].second],
                            named == nullptr ? 1 : (*named)[i].confidence};
        }
    }
    return {std::move(alignments), std::move(sources), std::move(targets)};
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

StackedInputs stack_by_name(std::span<NamedInput const> inputs, std::span<InputOrigin> origins) {
    Collector collected;
    for (auto const& input : inputs) {
        collected.add(input);
        collected.correspondences.back().lines = input.pair_lines;
    }
    auto [sources, final_sources] = collected.sources.sorted();
    check_stack_fits(origins.size(), sources.size());
    auto [targets, final_targets] = collected.targets.sorted();

    Matrix<Element> images(origins.size(), sources.size(), unmatched);
    OneToOneRule rule(sources.size(), targets.size());
    for (std::size_t k = 0; k < images.rows(); ++k) {
        auto [named, lines, pairs] = std::move(collected.correspondences[k]);
        for (auto& [source, target] : pairs) {
            source = final_sources[source];
            target = final_targets[target];
            if (named == nullptr) {
                images(k, source) = target;
            }
        }
        if (named != nullptr) {
            rule.apply(*named, pairs, images.row(k), origins[k]);
            note_conflict_lines(pairs, lines, origins[k]);
        }
    }
    return {std::move(images), std::move(sources), std::move(targets)};
}

}  // namespace epitome::detail
