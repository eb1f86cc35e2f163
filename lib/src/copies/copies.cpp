#include "copies/copies.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <ranges>

#include "copies/likeness.hpp"
#include "sharing/collisions.hpp"
#include "sharing/combine.hpp"
#include "sharing/meeting.hpp"
#include "table/free_text.hpp"

namespace epitome::detail {
namespace {

/// One row of each of so many stretches, at a place that follows no period of the table.
RowBatch sample_for_copies(EncodedRows const& rows) {
    std::size_t const stretch = (rows.count() - 1) / most_sampled_for_copies + 1;
    std::vector<Row> chosen;
    for (std::size_t first = 0; first < rows.count(); first += stretch) {
        chosen.push_back(first + derive_key(0, first) % std::min(stretch, rows.count() - first));
    }
    if (rows.held() != nullptr) {
        return rows.format.gather(*rows.held(), chosen);
    }
    std::size_t const bytes = rows.format.record_bytes();
    std::string records;
    auto const add = [&](RowBatch const& batch) {
        std::size_t const start = records.size();
        records.resize(start + batch.size() * bytes);
        rows.format.write(batch, [&](std::size_t i) { return &records[start + i * bytes]; });
    };
    rows.for_each(add, [&](Row row) { return chosen[row / stretch] == row; });
    combine(rows.team(), records, [](std::string& into, auto const& other) { into += other; });
    return rows.format.read(records);
}

struct Match {
    Row later;
    Row earlier;
    float chance;

    auto operator<=>(Match const&) const = default;
};

/// The greatest chance up to which the matches, which are sorted, are too many to be chance.
float accepted_chance(std::span<Match const> matches, std::size_t rows) {
    constexpr double false_share = 0.05;
    constexpr double many_matches = 50;
    std::vector<float> best;
    for (std::size_t i = 0; i < matches.size(); ++i) {
        if (i == 0 || matches[i].later != matches[i - 1].later) {
            best.push_back(matches[i].chance);
        }
        best.back() = std::min(best.back(), matches[i].chance);
    }
    std::ranges::sort(best);
    for (std::size_t count = best.size(); count > 0; --count) {
        auto const found = static_cast<double>(count);
        // A row has half the table before it.
        double const bound = 2 * false_share * found * std::min(1.0, found / many_matches) /
                             static_cast<double>(rows);
        if (best[count - 1] <= bound) {
            return static_cast<float>(bound);
        }
    }
    return -1;
}

/// The search for the copies of one likeness.
class CopySearch {
public:
    /// Of the copies that are `known`, only one of each set is searched for.
    CopySearch(EncodedRows const& rows, Likeness& likeness, KeySets const& known,
               std::size_t largest_set)
        : rows_(rows), likeness_(likeness), known_(known), largest_set_(largest_set) {}

    [[nodiscard]] KeySets run() {
        std::vector<Match> matches;
        for (std::size_t round = 0; round < likeness_.most_rounds; ++round) {
            functions_ = likeness_.functions_for(round);
            auto const more = match(find_candidates());
            matches.insert(matches.end(), more.begin(), more.end());
            std::ranges::sort(matches);
            matches.erase(std::unique(matches.begin(), matches.end()), matches.end());
            std::vector<KeySets::Pair> pairs;
            float const accepted = accepted_chance(matches, rows_.count());
            for (Match const& each : matches) {
                if (each.chance <= accepted) {
                    pairs.push_back({each.later, each.earlier});
                }
            }
            std::size_t const before = found_.members().size();
            found_ = KeySets(std::move(pairs));
            // Once there are copies, the rounds go on until they find hardly any more.
            if (round + 1 >= likeness_.least_rounds &&
                found_.members().size() <= before + before / 1000) {
                break;
            }
        }
        return found_.up_to(largest_set_);
    }

private:
    /// Stands before a candidate's traits.
    struct Head {
        std::uint64_t group;
        std::uint64_t row;
    };

    /// Calls `visit(batch, first, traits, hashes_of)` for runs of the rows that are searched for.
    /// The run starts at the place `first`, and `hashes_of` gives its hashes under each function.
    template <class Visit>
    void for_each_run(EncodedRows::Filter const& wanted, Visit const& visit) const {
        std::size_t const rows_at_once = padded(1 + 2048 / likeness_.width);
        std::vector<float> room;
        PointBlock block;
        std::vector<std::uint64_t> hashes(rows_at_once * likeness_.hashes);
        bool const takes_all = known_.members().empty() && !likeness_.passes_over_zeros;
        auto const show = [&](RowBatch const& batch) {
            for (std::size_t first = 0; first < batch.size(); first += rows_at_once) {
                Points const traits = likeness_.traits_of(
                    batch, first, std::min(rows_at_once, batch.size() - first), room);
                block.assign(traits);
                hash_points(block, functions_, hashes.data());
                auto const is_taken = [&](std::size_t i) {
                    Row const row = batch.numbers[first + i];
                    return likeness_.counts(traits.row(i)) && known_.leader_of(row) == row;
                };
                for (std::size_t start = 0, end = 0; start < traits.rows(); start = ++end) {
                    end = takes_all ? traits.rows() : end;
                    while (end < traits.rows() && is_taken(end)) {
                        ++end;
                    }
                    visit(batch, first + start, slice(traits, start, end - start),
                          [&](std::size_t h) {
                              return std::span(hashes).subspan(h * block.padded_size() + start,
                                                               end - start);
                          });
                }
            }
        };
        rows_.for_each(show, wanted);
    }

    /// A bit for each row and hash function, set if other rows have the same hash. It is empty if
    /// none is set.
    [[nodiscard]] std::vector<std::uint8_t> find_candidates() const {
        std::size_t const hashes = likeness_.hashes;
        Collisions collisions(rows_.count() * hashes, rows_.streaming());
        for_each_run({}, [&](RowBatch const& batch, std::size_t first, Points traits,
                             auto hashes_of) {
            for (std::size_t h = 0; h < hashes; ++h) {
                collisions.add(hashes_of(h), std::span(batch.numbers).subspan(first, traits.rows()),
                               hashes, h);
            }
        });
        std::vector<std::uint8_t> bits;
        collisions.for_each([&](std::span<std::uint64_t const> places) {
            auto const set_of = [&](std::uint64_t place) {
                return found_.leader_of(place / hashes);
            };
            if (places.size() > largest_set_ ||
                std::ranges::adjacent_find(places, std::not_equal_to(), set_of) == places.end()) {
                return;
            }
            bits.resize(rows_.count() * hashes / 8 + 1);
            for (auto const place : places) {
                bits[place / 8] |= 1U << place % 8;
            }
        });
        combine(rows_.team(), bits, [](auto& into, auto const& other) {
            into.resize(std::max(into.size(), other.size()));
            std::ranges::transform(other, into, into.begin(), std::bit_or());
        });
        return bits;
    }

    /// Only the candidates' traits are sent to meet each other.
    [[nodiscard]] std::vector<Match> match(std::span<std::uint8_t const> bits) const {
        if (bits.empty()) {
            return {};
        }
        auto const is_candidate = [&](Row row, std::size_t h) {
            std::size_t const bit = row * likeness_.hashes + h;
            return (bits[bit / 8] >> bit % 8 & 1) != 0;
        };
        std::size_t count = 0;
        std::ranges::for_each(bits, [&](std::uint8_t byte) { count += std::popcount(byte); });
        std::string note(sizeof(Head) + likeness_.width * sizeof(float), 0);
        Meeting meeting(count, note.size(), rows_.streaming());
        auto const is_wanted = [&](Row row) {
            return std::ranges::any_of(std::views::iota(std::size_t{0}, likeness_.hashes),
                                       [&](std::size_t h) { return is_candidate(row, h); });
        };
        for_each_run(is_wanted,
                     [&](RowBatch const& batch, std::size_t first, Points traits, auto hashes_of) {
                         for (std::size_t i = 0; i < traits.rows(); ++i) {
                             Head const head{batch.group_of(first + i), batch.numbers[first + i]};
                             std::memcpy(note.data(), &head, sizeof head);
                             std::memcpy(note.data() + sizeof head, traits.row(i).data(),
                                         traits.row(i).size_bytes());
                             for (std::size_t h = 0; h < likeness_.hashes; ++h) {
                                 if (is_candidate(head.row, h)) {
                                     meeting.add(hashes_of(h)[i], note.data());
                                 }
                             }
                         }
                     });
        std::vector<Match> matches;
        meeting.for_each(2, [&](Meeting::Notes notes) { match_among(notes, matches); });
        join_lists(rows_.team(), matches);
        return matches;
    }

    /// Each row is matched with the nearest one before it that it is not yet bound to.
    void match_among(Meeting::Notes unsorted, std::vector<Match>& matches) const {
        constexpr double greatest_chance = 0.1;
        std::vector notes(unsorted.begin(), unsorted.end());
        std::ranges::sort(notes, {}, [](char const* note) { return note_at<Head>(note).row; });
        Matrix<float> traits(notes.size(), likeness_.width);
        std::vector<std::uint64_t> sets(notes.size());
        double chance = 0;
        for (std::size_t i = 0; i < notes.size(); ++i) {
            auto const head = note_at<Head>(notes[i]);
            std::memcpy(traits.row(i).data(), notes[i] + sizeof head, traits.row(i).size_bytes());
            sets[i] = found_.leader_of(head.row);
            std::size_t nearest = i;
            float least = std::numeric_limits<float>::infinity();
            for (std::size_t j = i; j-- > 0 && least > 0;) {
                if (sets[j] != sets[i] && note_at<Head>(notes[j]).group != head.group) {
                    float const distance = likeness_.distance(traits.row(i), traits.row(j));
                    nearest = distance < least ? j : nearest;
                    least = std::min(least, distance);
                }
            }
            // A run of equal rows needs its chance only once.
            bool const is_known = least == 0 && nearest + 1 == i && chance > 0;
            if (nearest < i) {
                chance = is_known ? chance : likeness_.chance(traits.row(i), traits.row(nearest));
            }
            if (nearest < i && chance <= greatest_chance) {
                matches.push_back({static_cast<Row>(head.row),
                                   static_cast<Row>(note_at<Head>(notes[nearest]).row),
                                   static_cast<float>(chance)});
            }
            chance = least == 0 ? chance : 0;
        }
    }

    EncodedRows const& rows_;
    Likeness& likeness_;
    KeySets const& known_;
    std::size_t largest_set_;
    KeySets found_;
    std::vector<PointHash> functions_;  ///< Of the round.
};

/// Without the sets that hold most rows of a class. Such a set is that class, and to keep it whole
/// would leave a model nothing to learn it from, or nothing to be tested on.
KeySets without_classes(KeySets const& sets, EncodedRows const& rows,
                        std::span<Target const> targets) {
    auto const target = std::ranges::find(targets, true, &Target::has_classes);
    if (sets.members().empty() || (target == targets.end() && !rows.format.has_strata)) {
        return sets;
    }
    std::map<double, std::size_t> of_class;
    std::map<std::uint64_t, std::map<double, std::size_t>> of_set;
    auto const sizes = sets.sizes();
    rows.for_each([&](RowBatch const& batch) {
        for (std::size_t i = 0; i < batch.size(); ++i) {
            double const value = target == targets.end()
                                     ? batch.strata[i]
                                     : batch.targets[target - targets.begin()][i];
            if (std::isnan(value)) {
                continue;
            }
            ++of_class[value];
            if (auto const leader = sets.leader_of(batch.numbers[i]); sizes.contains(leader)) {
                ++of_set[leader][value];
            }
        }
    });
    auto const add = [](auto& into, auto const& other) {
        for (auto const& [value, count] : other) {
            into[value] += count;
        }
    };
    combine(rows.team(), of_class, add);
    combine(rows.team(), of_set, [&](auto& into, auto const& other) {
        for (auto const& [leader, counts] : other) {
            add(into[leader], counts);
        }
    });
    auto pairs = sets.members();
    std::erase_if(pairs, [&](KeySets::Pair member) {
        return std::ranges::any_of(of_set[member.second], [&](auto const& entry) {
            return entry.second > 1 && 2 * entry.second > of_class[entry.first];
        });
    });
    return KeySets(std::move(pairs));
}

KeySets copies_among(EncodedRows& rows, std::span<Target const> targets, std::size_t largest_set) {
    constexpr std::size_t most_equal = 1024;
    constexpr std::size_t most_near = 64;
    std::size_t const count = rows.count();
    largest_set = std::min({largest_set, std::max<std::size_t>(count / 10, 4), most_equal});
    auto const sample = sample_for_copies(rows);
    KeySets copies;
    auto const search = [&](std::unique_ptr<Likeness> likeness, KeySets const& known,
                            std::size_t largest) {
        return likeness ? CopySearch(rows, *likeness, known, largest).run() : KeySets();
    };
    for (std::size_t column = 0; column < rows.format.texts / text_sketch_width; ++column) {
        copies.merge(search(near_texts(sample, count, column), {}, largest_set));
    }
    rows.drop_texts();
    auto const equal = search(equal_rows(sample.points(), count), {}, largest_set);
    copies.merge(equal);
    largest_set = std::min({largest_set, std::max<std::size_t>(count / 20, 4), most_near});
    auto near = search(edited_rows(sample.points(), count), equal, largest_set);
    near.merge(search(near_rows(sample, count), equal, largest_set));
    copies.merge(without_classes(near, rows, targets).up_to(largest_set));
    return copies;
}

}  // namespace

// The search depends a little on the order of the rows, so a short table goes by their keys.
KeySets find_copies(EncodedRows& rows, std::span<Target const> targets, std::size_t largest_set) {
    RowBatch const* const held = rows.held();
    if (held == nullptr || !rows.format.has_keys || rows.count() > few_rows_to_search) {
        return copies_among(rows, targets, largest_set);
    }
    auto order = held->numbers;
    std::ranges::stable_sort(order, {}, [&](Row row) {
        return std::pair(mix_bits(held->keys[row]),
                         held->fingerprints.empty() ? 0 : held->fingerprints[row]);
    });
    auto batch = rows.format.gather(*held, order);
    batch.numbers = held->numbers;
    EncodedRows sorted(std::move(batch), rows.format);
    auto pairs = copies_among(sorted, targets, largest_set).members();
    for (auto& pair : pairs) {
        pair = {order[pair.first], order[pair.second]};
    }
    rows.drop_texts();
    return KeySets(std::move(pairs));
}

}  // namespace epitome::detail
