/// Rankings as people have them: items may tie, and some may be left unranked.
///
/// Items and positions are counted from 0.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "epitome/median/correspondence.hpp"

namespace epitome {

/// What it means that a ranking leaves an item out. It never says anything of two such items.
enum class Unranked {
    last,    ///< The item is below every ranked one, as in a list of the top ten.
    ignore,  ///< Nothing is known of the item, as of a wine that the judge did not taste.
};

/// Some items, best first. Each factory throws InputError if an item is negative or recurs.
class Ranking {
public:
    struct Entry {
        Element item;
        Element position;  ///< How many items are strictly better.

        auto operator<=>(Entry const&) const = default;
    };

    Ranking() = default;

    /// From the items, best first, without ties.
    [[nodiscard]] static Ranking from_order(std::vector<Element> const& order);

    /// From groups of tied items, best first.
    [[nodiscard]] static Ranking from_groups(std::vector<std::vector<Element>> const& groups);

    /// Entry i is the rank of item i: less is better, equal ranks tie, and NaN means unranked.
    [[nodiscard]] static Ranking from_ranks(std::vector<double> const& ranks);

    /// The same for the listed items alone, with one rank for each.
    [[nodiscard]] static Ranking from_ranks(std::span<Element const> items,
                                            std::span<double const> ranks);

    /// The number of ranked items.
    [[nodiscard]] std::size_t size() const { return entries_.size(); }

    /// Best first. Tied items are in the order of their numbers.
    [[nodiscard]] std::span<Entry const> entries() const { return entries_; }

    [[nodiscard]] std::vector<Element> order() const;
    [[nodiscard]] std::vector<std::vector<Element>> groups() const;
    [[nodiscard]] bool has_ties() const;

    /// The position of each of `items` items, or `unmatched` where it is unranked. Throws
    /// InputError if the ranking has a later item.
    [[nodiscard]] std::vector<Element> positions(std::size_t items) const;

    bool operator==(Ranking const&) const = default;

private:
    explicit Ranking(std::vector<Entry> entries);

    std::vector<Entry> entries_;
};

/// The inputs of a median: rankings of the same items, each with a weight. An input of weight w
/// counts as w voters. Memory is in proportion to the ranked entries.
class RankingSet {
public:
    /// Empty `weights` means 1 for each. Throws InputError unless there is a ranking, all its items
    /// are below `items`, and the weights are as a `CorrespondenceSet` takes them.
    RankingSet(std::vector<Ranking> rankings, std::size_t items, std::vector<Weight> weights = {});

    [[nodiscard]] std::size_t size() const { return rankings_.size(); }
    [[nodiscard]] std::size_t items() const { return items_; }
    [[nodiscard]] Ranking const& operator[](std::size_t k) const { return rankings_[k]; }
    [[nodiscard]] std::span<Weight const> weights() const { return weights_; }
    [[nodiscard]] Weight total_weight() const { return total_weight_; }

    /// Whether every input ranks every item, without ties.
    [[nodiscard]] bool all_permutations() const { return all_permutations_; }

private:
    std::vector<Ranking> rankings_;
    std::size_t items_;
    std::vector<Weight> weights_;
    Weight total_weight_ = 0;
    bool all_permutations_ = true;
};

}  // namespace epitome
