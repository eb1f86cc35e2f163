#include "correspondence/stacking.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "core/huge_pages.hpp"
#include "core/large_vector.hpp"
#include "core/parallel.hpp"
#include "correspondence/image_rows.hpp"
#include "correspondence/name_collector.hpp"
#include "correspondence/one_to_one.hpp"
#include "correspondence/weights.hpp"

namespace epitome::detail {
namespace {

/// One side of all inputs. The two sides are numbered apart, and so at the same time.
struct NumberedSide {
    ElementNames names;
    std::vector<LargeVector<Element>> ends;  ///< By correspondence, that side's end of each pair.
};

class SideCollector {
public:
    explicit SideCollector(bool takes_sources) : takes_sources_(takes_sources) {}

    void add(PairList const& list) {
        auto const side = takes_sources_ ? &NamedPair::source : &NamedPair::target;
        std::span const ends = ends_.emplace_back(list.size());
        std::array<std::string_view, NameCollector::batch_size> batch;
        for (std::size_t first = 0; first < list.size(); first += batch.size()) {
            auto const size = std::min(batch.size(), list.size() - first);
            for (std::size_t i = 0; i < size; ++i) {
                batch[i] = list[first + i].*side;
            }
            names_.add(std::span(batch).first(size), ends.subspan(first, size));
        }
    }

    void add(ImageRows const& rows) {
        std::vector<Element> columns(rows.images.columns());
        for (std::size_t i = 0; takes_sources_ && i < columns.size(); ++i) {
            columns[i] =
                names_.add(rows.columns.empty() ? std::to_string(i + *rows.base) : rows.columns[i]);
        }
        for (std::size_t k = 0; k < rows.images.rows(); ++k) {
            auto& ends = ends_.emplace_back();
            for (std::size_t i = 0; i < columns.size(); ++i) {
                if (Element const image = rows.images(k, i); image != unmatched) {
                    ends.push_back(takes_sources_ ? columns[i] : names_.add(std::to_string(image)));
                }
            }
        }
    }

    NumberedSide finish() && {
        auto [names, final_numbers] = names_.sorted();
        for (auto& ends : ends_) {
            for (Element& end : ends) {
                end = final_numbers[end];
            }
        }
        return {std::move(names), std::move(ends_)};
    }

private:
    bool takes_sources_;
    NameCollector names_;
    std::vector<LargeVector<Element>> ends_;
};

/// For each correspondence, its input if that is a list. A row is one-to-one already, and has null.
std::vector<NamedInput const*> lists_among(std::span<NamedInput const> inputs) {
    std::vector<NamedInput const*> lists;
    for (auto const& input : inputs) {
        if (auto const* const rows = std::get_if<ImageRows>(&input.content)) {
            lists.resize(lists.size() + rows->images.rows());
        } else {
            lists.push_back(&input);
        }
    }
    return lists;
}

/// The sources and the targets.
std::array<NumberedSide, 2> number_sides(std::span<NamedInput const> inputs,
                                         Execution const& execution) {
    std::array<NumberedSide, 2> sides;
    parallel_for(sides.size(), execution, [&](std::size_t side, int) {
        SideCollector collector(side == 0);
        for (auto const& input : inputs) {
            auto const* const rows = std::get_if<ImageRows>(&input.content);
            rows != nullptr ? collector.add(*rows)
                            : collector.add(std::get<PairList>(input.content));
        }
        sides[side] = std::move(collector).finish();
    });
    return sides;
}

/// Whether a matrix of images would be large, and nearly all of it unmatched.
bool is_sparse(NumberedSide const& sources) {
    constexpr std::size_t few_images = 100'000;
    constexpr std::size_t images_a_pair = 16;
    std::size_t pairs = 0;
    for (auto const& ends : sources.ends) {
        pairs += ends.size();
    }
    return sources.ends.size() * sources.names.size() > std::max(few_images, images_a_pair * pairs);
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

ListedInputs list_by_name(std::span<NamedInput const> inputs) {
    auto [sources, targets] = number_sides(inputs, {.threads = 1});
    auto const lists = lists_among(inputs);
    std::vector<Alignment> alignments;
    for (std::size_t k = 0; k < lists.size(); ++k) {
        auto const from = std::move(sources.ends[k]);
        auto const to = std::move(targets.ends[k]);
        auto& alignment = alignments.emplace_back(from.size());
        for (std::size_t i = 0; i < from.size(); ++i) {
            alignment[i] = {
                from[i], to[i],
                lists[k] == nullptr ? 1 : std::get<PairList>(lists[k]->content)[i].confidence};
        }
    }
    return {std::move(alignments), std::move(sources.names), std::move(targets.names)};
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

StackedInputs stack_by_name(std::span<NamedInput const> inputs, std::span<InputOrigin> origins,
                            Layout layout, Execution const& execution) {
    auto sides = number_sides(inputs, execution);
    auto& sources = sides[0];
    auto& targets = sides[1];
    bool const keeps_lists = layout == Layout::lists_if_sparse && is_sparse(sources);
    std::size_t const columns = keeps_lists ? 0 : sources.names.size();
    check_stack_fits(origins.size(), columns);
    std::vector<Element> cells;
    reserve_large(cells, origins.size() * columns);
    cells.assign(origins.size() * columns, unmatched);
    StackedInputs stacked{.images = {std::move(cells), origins.size(), columns},
                          .sources = std::move(sources.names),
                          .targets = std::move(targets.names)};
    stacked.lists.resize(keeps_lists ? origins.size() : 0);

    struct Scratch {
        OneToOneRule rule;
        std::vector<ElementPair> pairs = {};
    };
    std::vector<std::optional<Scratch>> scratch(thread_count(execution));
    auto const lists = lists_among(inputs);
    parallel_for(origins.size(), execution, [&](std::size_t k, int thread) {
        if (!scratch[thread]) {
            scratch[thread] = {{stacked.sources.size(), stacked.targets.size()}};
        }
        auto& [rule, pairs] = *scratch[thread];
        auto const from = std::move(sources.ends[k]);
        auto const to = std::move(targets.ends[k]);
        pairs.resize(from.size());
        std::ranges::transform(from, to, pairs.begin(), [](Element source, Element target) {
            return ElementPair(source, target);
        });
        if (lists[k] != nullptr) {
            rule.apply(std::get<PairList>(lists[k]->content), lists[k]->pair_lines, pairs,
                       origins[k]);
        }
        if (keeps_lists) {
            std::ranges::sort(pairs);
            stacked.lists[k] = pairs;
            return;
        }
        for (auto const& [source, target] : pairs) {
            stacked.images(k, source) = target;
        }
    });
    return stacked;
}

}  // namespace epitome::detail
