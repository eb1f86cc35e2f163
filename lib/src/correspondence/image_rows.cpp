#include "correspondence/image_rows.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "correspondence/inverse.hpp"
#include "epitome/jobs/element_names.hpp"
#include "epitome/ranking/ranking.hpp"

namespace epitome::detail {
namespace {

/// 0 if it is not known.
std::size_t line_of_row(NamedInput const& input, std::size_t row) {
    auto const* const rows = std::get_if<ImageRows>(&input.content);
    return rows == nullptr       ? std::get<RankingRows>(input.content).rankings[row].line
           : rows->lines.empty() ? 0
                                 : rows->lines[row];
}

/// What the images of some rows say of their base.
struct Evidence {
    Element least = std::numeric_limits<Element>::max();
    Element largest = unmatched;
    std::optional<int> permutation_base = {};  ///< Set if each row is a full permutation from it.
};

Evidence check_row(NamedInput const& input, std::size_t index) {
    auto const row = std::get<ImageRows>(input.content).images.row(index);
    Evidence found;
    std::size_t matched = 0;
    for (Element const image : row) {
        found.least = std::min(found.least, image < 0 ? found.least : image);
        found.largest = std::max(found.largest, image);
        matched += image < 0 ? 0 : 1;
    }
    if (auto const twin = repeated_image(row)) {
        refuse_row(input, index,
                   fmt::format("the image {} is repeated. A row must be one-to-one, with -1 for an "
                               "unmatched element. The labels of clusters are not merged",
                               *twin));
    }
    if (matched == row.size() && found.least <= 1 &&
        std::cmp_equal(found.largest - found.least, matched - 1)) {
        found.permutation_base = found.least;
    }
    return found;
}

Evidence check_rows(NamedInput const& input, std::optional<int> given) {
    auto const& rows = std::get<ImageRows>(input.content);
    if (rows.images.rows() == 0) {
        throw InputError({input.name}, "it holds no correspondence");
    }
    Evidence all = check_row(input, 0);
    std::optional<std::size_t> other_base_at;
    for (std::size_t k = 1; k < rows.images.rows(); ++k) {
        auto const row = check_row(input, k);
        all.least = std::min(all.least, row.least);
        all.largest = std::max(all.largest, row.largest);
        if (!row.permutation_base) {
            all.permutation_base.reset();
        } else if (row.permutation_base != all.permutation_base && !other_base_at) {
            other_base_at = k;
        }
    }
    if (all.permutation_base && other_base_at && !given && !rows.base) {
        refuse_row(input, *other_base_at,
                   fmt::format("this row counts from {}, but the first from {}. Count all rows "
                               "alike, or set the base to 0 if there are more targets than sources",
                               1 - *all.permutation_base, *all.permutation_base) +
                       (". If 0 marks a gap, give " + mention("missing", "0")));
    }
    if (all.least < rows.base.value_or(given.value_or(0))) {
        throw InputError({input.name}, "it has the image 0, but the base is 1");
    }
    return all;
}

struct CheckedRows {
    NamedInput const* input;
    ImageRows* rows;
    Evidence evidence;
};

void check_equal_lengths(std::span<CheckedRows const> all) {
    CheckedRows const* first = nullptr;
    for (auto const& next : all) {
        if (!next.rows->columns.empty()) {
            continue;
        }
        first = first == nullptr ? &next : first;
        if (next.rows->images.columns() != first->rows->images.columns()) {
            refuse_row(*next.input, 0,
                       fmt::format("this row has {} elements, but those of {} have {}",
                                   next.rows->images.columns(), first->input->name,
                                   first->rows->images.columns()));
        }
    }
}

/// Gives a base to each of `all` that has none.
void guess_bases(std::span<CheckedRows const> all, std::vector<Message>& warnings) {
    bool are_permutations = true;
    bool has_zero = false;
    bool reaches_length = false;
    bool needs_guess = false;
    for (auto const& [input, rows, evidence] : all) {
        if (!rows->base) {
            needs_guess = true;
            are_permutations &= evidence.permutation_base.has_value();
            has_zero |= evidence.least == 0;
            reaches_length |= std::cmp_greater_equal(evidence.largest, rows->images.columns());
        }
    }
    if (needs_guess && !has_zero && !reaches_length) {
        warnings.emplace_back(
            "the images do not tell whether rows count from 0 or 1. They are read from 0: give " +
            mention("base", "1") + " if that is wrong");
    }
    int const shared = !has_zero && reaches_length ? 1 : 0;
    for (auto const& [input, rows, evidence] : all) {
        if (!rows->base) {
            rows->base = are_permutations ? *evidence.permutation_base : shared;
        }
    }
}

void rebase(NamedInput const& input, ImageRows& rows, int base) {
    int const shift = base - *rows.base;
    rows.base = base;
    for (Element& image : rows.images.values()) {
        if (image == std::numeric_limits<Element>::max()) {
            throw InputError({input.name}, "an image must be less than 2,147,483,647");
        }
        image = image < 0 ? unmatched : image + shift;
    }
}

/// Warns if `input` is a list of pairs whose numbers do not fit rows that count from `base`.
void warn_of_other_base(NamedInput const& input, int base, std::size_t row_length,
                        std::vector<Message>& warnings) {
    auto const* const pairs = std::get_if<PairList>(&input.content);
    bool has_zero = false;
    bool reaches_length = false;
    for (std::size_t i = 0; pairs != nullptr && i < pairs->size(); ++i) {
        auto const source = whole_number((*pairs)[i].source);
        auto const target = whole_number((*pairs)[i].target);
        has_zero |= source == 0 || target == 0;
        reaches_length |=
            source.value_or(target.value_or(0)) == static_cast<std::int64_t>(row_length);
    }
    if (base == 1 ? has_zero : !has_zero && reaches_length) {
        warnings.emplace_back(fmt::format(
            "{} seems to count from {}, but the rows count from {}. Its numbers are taken as "
            "written: count all files alike",
            input.name, 1 - base, base));
    }
}

}  // namespace

std::optional<int> settle_bases(NamedProblem& problem, std::vector<Message>& warnings) {
    std::ranges::for_each(problem.inputs, rankings_to_images);
    auto const given = problem.base;
    if (given && *given != 0 && *given != 1) {
        throw InputError("the base must be 0 or 1");
    }
    std::vector<CheckedRows> all;
    for (auto& input : problem.inputs) {
        if (auto* const rows = std::get_if<ImageRows>(&input.content)) {
            all.push_back({&input, rows, check_rows(input, given)});
            rows->base = rows->base ? rows->base : given;
        }
    }
    if (all.empty()) {
        return given;
    }
    check_equal_lengths(all);
    guess_bases(all, warnings);
    int const base =
        *std::ranges::max(all, {}, [](auto& one) { return one.rows->base; }).rows->base;
    for (auto const& [input, rows, evidence] : all) {
        if (rows->base != base) {
            warnings.emplace_back(fmt::format(
                "{} counts from 0 and another input from 1, so 1 was added to its elements",
                input->name));
        }
        rebase(*input, *rows, base);
    }
    auto const length = all.front().rows->images.columns();
    for (auto const& input : problem.inputs) {
        warn_of_other_base(input, base, length, warnings);
    }
    if (problem.reference) {
        warn_of_other_base(*problem.reference, base, length, warnings);
    }
    return base;
}

void settle_reference_base(NamedInput& reference, std::optional<int> base) {
    auto* const rows = std::get_if<ImageRows>(&reference.content);
    if (rows == nullptr) {
        return;
    }
    auto const evidence = check_rows(reference, {});
    if (!rows->base) {
        rows->base = evidence.permutation_base.value_or(evidence.least == 0 ? 0 : base.value_or(1));
    }
    rebase(reference, *rows, base.value_or(*rows->base));
}

void refuse_row(NamedInput const& input, std::size_t row, Message const& cause) {
    if (std::size_t const line = line_of_row(input, row); line > 0) {
        throw InputError({input.name, line}, cause);
    }
    throw InputError({input.name}, fmt::format("row {}: ", row + 1) + cause);
}

void check_ranking(NamedInput const& input, std::size_t row) {
    auto const& rows = std::get<RankingRows>(input.content);
    auto const& given = rows.rankings[row];
    auto const is_known = [&](Element item) { return item >= 0 && item < std::ssize(rows.items); };
    if (given.count < 1 || given.items.size() != given.ranks.size() ||
        !std::ranges::all_of(given.items, is_known)) {
        refuse_row(input, row, "its count or one of its items is out of range");
    }
}

std::string name_of_row(NamedInput const& input, std::size_t row) {
    auto const* const rows = std::get_if<ImageRows>(&input.content);
    auto const name = rows == nullptr ? std::get<RankingRows>(input.content).rankings[row].name
                      : rows->row_names.empty() ? ""
                                                : rows->row_names[row];
    std::size_t const line = line_of_row(input, row);
    return !name.empty() ? fmt::format("{}, {}", input.name, name)
           : line == 0   ? fmt::format("{}, row {}", input.name, row + 1)
                         : fmt::format("{}:{}", input.name, line);
}

}  // namespace epitome::detail

namespace epitome {

void rankings_to_images(NamedInput& input) {
    auto* const given = std::get_if<RankingRows>(&input.content);
    if (given == nullptr) {
        return;
    }
    constexpr std::size_t most_images = 1'000'000'000;
    if (given->rankings.size() * given->items.size() > most_images) {
        throw InputError({input.name},
                         "so many rankings of so many items need the distance kendall");
    }
    ImageRows rows = {{given->rankings.size(), given->items.size(), unmatched}, 1, given->items};
    for (std::size_t row = 0; row < given->rankings.size(); ++row) {
        detail::check_ranking(input, row);
        auto const& named = given->rankings[row];
        if (auto const twice = detail::repeated_image(named.items)) {
            detail::refuse_row(input, row, excerpt(given->items[*twice]) + " is ranked twice");
        }
        Ranking const ranking = Ranking::from_ranks(named.items, named.ranks);
        if (ranking.has_ties()) {
            detail::refuse_row(input, row,
                               "this ranking has a tie, which no correspondence can hold. A median "
                               "under the distance kendall takes it");
        }
        for (auto const [item, position] : ranking.entries()) {
            rows.images(row, item) = position + 1;
        }
        rows.counts.push_back(named.count);
        rows.lines.push_back(named.line);
        rows.row_names.push_back(named.name);
    }
    input.content = std::move(rows);
}

}  // namespace epitome
