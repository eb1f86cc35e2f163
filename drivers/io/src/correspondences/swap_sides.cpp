/// Exchanges the sources and targets of an input.
#include <algorithm>
#include <string>

#include "correspondences/table_kinds.hpp"

namespace epitome::io {
namespace {

/// Each row becomes a list of pairs, as its images may lie too far apart to be a row's positions.
void append_inverses(NamedInput const& input, ImageRows const& rows, Inputs& inverses) {
    auto const images = rows.images.values();
    bool const has_zero = std::ranges::count(images, 0) > 0;
    bool const passes_end = std::ranges::any_of(images, [&](Element image) {
        return std::cmp_greater_equal(image, rows.images.columns());
    });
    if (!rows.counts.empty() || (rows.columns.empty() && !has_zero && !passes_end)) {
        throw InputError({input.name},
                         mention("swap") +
                             " takes no rows that have counts, or that "
                             "may count from 0 or from 1. Write this input as a list of pairs");
    }
    for (std::size_t k = 0; k < rows.images.rows(); ++k) {
        PairList pairs;
        for (std::size_t i = 0; i < rows.images.columns(); ++i) {
            if (auto const image = rows.images(k, i); image >= 0) {
                pairs.add({std::to_string(image), rows.columns.empty()
                                                      ? std::to_string(has_zero ? i : i + 1)
                                                      : rows.columns[i]});
            }
        }
        auto const row_name =
            rows.row_names.empty() ? "row " + std::to_string(k + 1) : rows.row_names[k];
        inverses.push_back(
            {rows.images.rows() > 1 ? input.name + ", " + row_name : input.name, std::move(pairs)});
    }
}

PairList reversed(PairList const& pairs) {
    PairList turned;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        turned.add({pairs[i].target, pairs[i].source, pairs[i].confidence});
    }
    return turned;
}

}  // namespace

Inputs with_sides_swapped(Inputs inputs) {
    Inputs swapped;
    for (auto& input : inputs) {
        rankings_to_images(input);
        if (auto const* const rows = std::get_if<ImageRows>(&input.content)) {
            append_inverses(input, *rows, swapped);
            continue;
        }
        input.content = reversed(std::get<PairList>(input.content));
        input.undecided = reversed(input.undecided);
        input.labels = reversed(input.labels);
        swapped.push_back(std::move(input));
    }
    return swapped;
}

}  // namespace epitome::io
