/// From named inputs of any kind to a `RankingSet`.
#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "correspondence/name_collector.hpp"
#include "correspondence/side_data.hpp"
#include "correspondence/stacking.hpp"
#include "correspondence/weights.hpp"
#include "epitome/jobs/numbered_problem.hpp"

namespace epitome {
namespace {

[[noreturn]] void refuse_ranking(std::string const& input, std::size_t line, std::size_t row,
                                 Message const& cause) {
    if (line == 0) {
        throw InputError({input}, fmt::format("row {}: ", row + 1) + cause);
    }
    throw InputError({input, line}, cause);
}

Ranking checked_ranking(NamedInput const& input, RankingRows const& rows, std::size_t row) {
    auto const& given = rows.rankings[row];
    auto items = given.items;
    std::ranges::sort(items);
    if (given.count < 1 ||
        (!items.empty() && (items.front() < 0 || items.back() >= std::ssize(rows.items)))) {
        refuse_ranking(input.name, given.line, row,
                       "its count or one of its items is out of range");
    }
    if (auto const twice = std::ranges::adjacent_find(items); twice != items.end()) {
        refuse_ranking(input.name, given.line, row,
                       fmt::format("{} is ranked twice", excerpt(rows.items[*twice])));
    }
    return Ranking::from_ranks(given.items, given.ranks);
}

Message naming_kinds() {
    return "Give " + mention("as", "orderings") + " if the numbers name items, best first; " +
           mention("as", "scores") + " if more is better; or " + mention("as", "ranks");
}

/// Gathers the inputs as items and ranks, and sees whether correspondences could hold them.
class RankCollector {
public:
    explicit RankCollector(NamedProblem const& problem) : base_(problem.base) {
        for (auto const& input : problem.inputs) {
            if (auto const* const rows = std::get_if<ImageRows>(&input.content)) {
                base_ = rows->base ? rows->base : base_;
                if (!base_ && std::ranges::count(rows->images.values(), 0) > 0) {
                    base_ = 0;
                }
            } else {
                all_are_rows_ = false;
            }
        }
        for (auto const& input : problem.inputs) {
            std::visit([&](auto const& content) { add(input, content); }, input.content);
        }
    }

    /// Whether all inputs are correspondences that give every item one of the same positions.
    [[nodiscard]] bool are_permutations() const {
        return are_alike_ && std::ranges::all_of(ranked_, [&](Ranked const& each) {
                   return each.items.size() == item_count_;
               });
    }

    [[nodiscard]] std::optional<int> base() const {
        return all_are_rows_ ? std::optional(base_.value_or(1)) : std::nullopt;
    }

    /// About a number that is too large for a rank, if an input that is not said to hold ranks has
    /// one. A row of such numbers is often a list of IDs, and a list of pairs often holds scores.
    [[nodiscard]] std::optional<Message> doubt(bool of_rows) const {
        auto const& [where, number] = of_rows ? largest_in_rows_ : largest_in_pairs_;
        if (number <= static_cast<double>(item_count_)) {
            return std::nullopt;
        }
        return Message(where,
                       fmt::format("the numbers are taken for positions, least first, but {} "
                                   "is beyond the {} items. ",
                                   number, item_count_) +
                           naming_kinds());
    }

    [[nodiscard]] std::pair<ElementNames, std::vector<Ranking>> finish() && {
        auto [names, numbers] = names_.sorted();
        std::vector<Ranking> rankings;
        for (auto& [items, ranks] : ranked_) {
            std::ranges::for_each(items,
                                  [&numbers = numbers](Element& item) { item = numbers[item]; });
            rankings.push_back(
                Ranking::from_ranks(std::exchange(items, {}), std::exchange(ranks, {})));
        }
        return {std::move(names), std::move(rankings)};
    }

private:
    struct Ranked {
        std::vector<Element> items;
        std::vector<double> ranks;
    };

    struct Largest {
        Location where;
        double number = 0;
    };

    Element number_of(std::string_view name) {
        Element const number = names_.add(name);
        item_count_ = std::max<std::size_t>(item_count_, number + 1);
        return number;
    }

    void note_positions(std::vector<double> positions) {
        std::ranges::sort(positions);
        if (ranked_.size() == 1) {
            first_positions_ = positions;
        }
        are_alike_ = are_alike_ && positions == first_positions_ &&
                     std::ranges::adjacent_find(positions) == positions.end();
    }

    void add(NamedInput const& input, PairList const& pairs) {
        Ranked& ranked = ranked_.emplace_back();
        std::map<Element, double> known;
        for (std::size_t i = 0; i < pairs.size(); ++i) {
            auto const [item, text, confidence] = pairs[i];
            Location const where = {input.name,
                                    i < input.pair_lines.size() ? input.pair_lines[i] : 0};
            auto const rank = rank_in(text);
            if (!rank) {
                throw InputError(where, fmt::format("this distance needs rankings, whose targets "
                                                    "are positions, but {} is not a number",
                                                    excerpt(text)));
            }
            are_alike_ = are_alike_ && parse_number(text);
            if (auto const [kept, is_new] = known.emplace(number_of(item), *rank); is_new) {
                ranked.items.push_back(kept->first);
                ranked.ranks.push_back(*rank);
            } else if (kept->second != *rank) {
                throw InputError(where, fmt::format("{} has several positions. If this table holds "
                                                    "several rankings, call the column that tells "
                                                    "them apart judge, or name it with ",
                                                    excerpt(item)) +
                                            mention("judge"));
            }
            if (*rank > largest_in_pairs_.number) {
                largest_in_pairs_ = {where, *rank};
            }
        }
        note_positions(ranked.ranks);
    }

    void add(NamedInput const& input, ImageRows const& rows) {
        auto const& images = rows.images;
        if (rows.columns.empty() && row_length_.value_or(images.columns()) != images.columns()) {
            throw InputError(
                {input.name},
                fmt::format("this row has {} elements, but an earlier input's have {}. ",
                            images.columns(), *row_length_) +
                    naming_kinds());
        }
        row_length_ = rows.columns.empty() ? images.columns() : row_length_;
        std::vector<Element> items(images.columns());
        for (std::size_t i = 0; i < items.size(); ++i) {
            items[i] = number_of(rows.columns.empty() ? std::to_string(i + base_.value_or(1))
                                                      : rows.columns[i]);
        }
        for (std::size_t k = 0; k < images.rows(); ++k) {
            Ranked& ranked = ranked_.emplace_back();
            // A file of permutations from 1 may stand beside one from 0.
            bool const is_shifted = base_ == 0 && std::ranges::count(images.row(k), 0) == 0 &&
                                    std::ranges::count(images.row(k), std::ssize(items)) == 1;
            for (std::size_t i = 0; i < items.size(); ++i) {
                if (images(k, i) >= 0) {
                    ranked.items.push_back(items[i]);
                    ranked.ranks.push_back(images(k, i) - (is_shifted ? 1 : 0));
                }
                if (images(k, i) > largest_in_rows_.number) {
                    largest_in_rows_ = {{input.name, k < rows.lines.size() ? rows.lines[k] : 0},
                                        static_cast<double>(images(k, i))};
                }
            }
            note_positions(ranked.ranks);
        }
    }

    void add(NamedInput const& input, RankingRows const& rows) {
        are_alike_ = false;
        std::vector<Element> numbers;
        numbers.reserve(rows.items.size());
        for (auto const& name : rows.items) {
            numbers.push_back(number_of(name));
        }
        for (std::size_t row = 0; row < rows.rankings.size(); ++row) {
            Ranked& ranked = ranked_.emplace_back();
            Ranking const ranking = checked_ranking(input, rows, row);
            for (auto const [item, position] : ranking.entries()) {
                ranked.items.push_back(numbers[item]);
                ranked.ranks.push_back(position);
            }
        }
    }

    detail::NameCollector names_;
    std::size_t item_count_ = 0;
    std::vector<Ranked> ranked_;
    std::optional<int> base_;
    std::optional<std::size_t> row_length_;
    bool all_are_rows_ = true;
    bool are_alike_ = true;
    std::vector<double> first_positions_;
    Largest largest_in_rows_;
    Largest largest_in_pairs_;
};

/// Whether the input has a rank of 0 that may stand for "not ranked". Permutations without names,
/// and lists of pairs, often count from 0, and then have it once in each ranking.
bool has_doubtful_zero(NamedInput const& input) {
    if (auto const* const rows = std::get_if<RankingRows>(&input.content)) {
        return std::ranges::any_of(rows->rankings, [](NamedRanking const& ranking) {
            // Scores come negated, and then no rank exceeds the 0.
            return std::ranges::count(ranking.ranks, 0) > 0 &&
                   std::ranges::none_of(ranking.ranks, [](double rank) { return rank < 0; }) &&
                   std::ranges::any_of(ranking.ranks, [](double rank) { return rank > 0; });
        });
    }
    if (auto const* const pairs = std::get_if<PairList>(&input.content)) {
        std::size_t zeros = 0;
        for (std::size_t i = 0; i < pairs->size(); ++i) {
            zeros += rank_in((*pairs)[i].target) == 0.0 ? 1 : 0;
        }
        return zeros > 1;
    }
    auto const& rows = std::get<ImageRows>(input.content);
    bool is_regular = rows.columns.empty();
    for (std::size_t k = 0; is_regular && k < rows.images.rows(); ++k) {
        is_regular = std::ranges::count(rows.images.row(k), 0) == 1;
    }
    return !is_regular && !rows.base && std::ranges::count(rows.images.values(), 0) > 0;
}

/// An item under two spellings silently becomes two, each unranked where the other is ranked.
void warn_of_spellings(NumberedProblem& problem) {
    std::map<std::string, Element> by_letters;
    for (Element item = 0; !problem.sources.are_numbers() && item < std::ssize(problem.sources);
         ++item) {
        auto const name = problem.sources[item];
        if (auto const [first, is_new] = by_letters.emplace(lower_case(name), item); !is_new) {
            problem.warnings.emplace_back(
                fmt::format("{} and {} count as two items. If they are one, spell them alike",
                            excerpt(problem.sources[first->second]), excerpt(name)));
            return;
        }
    }
}

void warn_of_strangers(NumberedProblem& problem) {
    constexpr std::size_t fewest_items = 3;  // A shorter ballot may well stand alone.
    auto const& rankings = *problem.rankings;
    std::vector<std::size_t> mentions(rankings.items());
    for (std::size_t k = 0; k < rankings.size(); ++k) {
        std::ranges::for_each(rankings[k].entries(), [&](auto entry) { ++mentions[entry.item]; });
    }
    for (std::size_t k = 0; rankings.size() > 1 && k < rankings.size(); ++k) {
        auto const is_alone = [&](Ranking::Entry entry) { return mentions[entry.item] == 1; };
        if (rankings[k].size() >= fewest_items &&
            std::ranges::all_of(rankings[k].entries(), is_alone)) {
            problem.warnings.emplace_back(fmt::format(
                "{} shares no item with the other inputs. Does it name them another way?",
                problem.origins[k].name));
            return;
        }
    }
}

}  // namespace

std::optional<double> rank_in(std::string_view text) {
    text.remove_prefix(text.find_first_of("#=") == 0 ? 1 : 0);
    for (std::string_view const ending : {"", "=", "st", "nd", "rd", "th"}) {
        if (lower_case(text).ends_with(ending)) {
            auto const digits = text.substr(0, text.size() - ending.size());
            auto const rank = parse_number(digits, digits.find(',') == digits.npos ? '.' : ',');
            if (rank && std::isfinite(*rank)) {
                return rank;
            }
        }
    }
    return std::nullopt;
}

void rankings_to_images(NamedInput& input) {
    auto* const given = std::get_if<RankingRows>(&input.content);
    if (given == nullptr) {
        return;
    }
    constexpr std::size_t most_images = 1'000'000'000;
    auto const distance = mention("distance", "kendall");
    if (given->rankings.size() * given->items.size() > most_images) {
        throw InputError({input.name}, "so many rankings of so many items need " + distance);
    }
    ImageRows rows = {{given->rankings.size(), given->items.size(), unmatched}, 1, given->items};
    for (std::size_t row = 0; row < given->rankings.size(); ++row) {
        auto const& named = given->rankings[row];
        Ranking const ranking = checked_ranking(input, *given, row);
        if (ranking.has_ties()) {
            refuse_ranking(
                input.name, named.line, row,
                "this ranking has a tie, which no correspondence can hold. The inputs of " +
                    distance + " may");
        }
        for (auto const [item, position] : ranking.entries()) {
            rows.images(row, item) = position + 1;
        }
        rows.counts.push_back(named.count);
        if (named.line > 0 && rows.lines.size() == row) {
            rows.lines.push_back(named.line);
        }
        if (!named.name.empty() && rows.row_names.size() == row) {
            rows.row_names.push_back(named.name);
        }
    }
    rows.lines.resize(rows.lines.size() == rows.counts.size() ? rows.counts.size() : 0);
    rows.row_names.resize(rows.row_names.size() == rows.counts.size() ? rows.counts.size() : 0);
    input.content = std::move(rows);
}

NumberedProblem number_rankings(NamedProblem problem) {
    RankCollector collected(problem);
    auto const of_rows = collected.doubt(true);
    auto const of_pairs = collected.doubt(false);
    std::vector<Message> warnings;
    if (of_rows || of_pairs) {
        warnings.push_back(of_rows ? *of_rows : *of_pairs);
    }
    if (auto const found = std::ranges::find_if(problem.inputs, has_doubtful_zero);
        found != problem.inputs.end() && problem.base != 0) {
        warnings.emplace_back(Location{found->name},
                              "0 is read as the best rank. If it marks an unranked item, give " +
                                  mention("missing", "0") + "; if not, " + mention("base", "0"));
    }
    if (problem.inputs.empty() || collected.are_permutations()) {
        auto numbered = number_elements(std::move(problem));
        numbered.warnings.insert(numbered.warnings.end(), warnings.begin(), warnings.end());
        return numbered;
    }
    if (of_rows) {
        throw InputError(*of_rows);
    }
    auto const base = collected.base();
    auto [items, rankings] = std::move(collected).finish();
    auto whole = detail::whole_weights(problem, warnings);
    RankingSet set(std::move(rankings), items.size(), whole.weights);
    Matrix<Element> no_images(set.size(), 0);
    auto positions = ElementNames::counted_from(base.value_or(1), set.items());
    NumberedProblem numbered = {.inputs = {std::move(no_images), 0, std::move(whole.weights)},
                                .sources = std::move(items),
                                .targets = std::move(positions),
                                .origins = detail::origins_of(problem.inputs),
                                .weight_scale = whole.scale,
                                .base = base,
                                .warnings = std::move(warnings),
                                .rankings = std::move(set)};
    warn_of_spellings(numbered);
    warn_of_strangers(numbered);
    if (problem.reference) {
        numbered.reference =
            detail::number_reference(std::move(*problem.reference), numbered.sources,
                                     numbered.targets, base, numbered.warnings);
    }
    return numbered;
}

}  // namespace epitome
