#include "correspondences/rankings/headings.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "core/headings.hpp"
#include "core/text.hpp"
#include "correspondences/cells/words.hpp"
#include "io/median_input.hpp"

namespace epitome::io {
namespace {

using WordList = std::initializer_list<std::string_view>;

constexpr std::string_view digits = "0123456789";

/// The heading's letters in lower case, without its digits and marks.
std::string letters_of(std::string_view heading) {
    auto letters = lower_case(heading);
    std::erase_if(letters,
                  [](unsigned char byte) { return byte < 'a' || (byte > 'z' && byte < 128); });
    return letters;
}

bool is_among(std::string_view word, WordList words) {
    return std::ranges::find(words, word) != words.end();
}

/// Whether the letters are one of `words`, perhaps with an ending.
bool is_word_of(std::string_view letters, WordList words) {
    return std::ranges::any_of(words, [&](std::string_view word) {
        return letters.starts_with(word) &&
               is_among(letters.substr(word.size()),
                        {"", "s", "id", "name", "symbol", "no", "number"});
    });
}

}  // namespace

bool speaks_of_voters(std::string_view heading) {
    auto const letters = letters_of(heading);
    return column_headed(std::span(&letters, 1), Heading::voter) ||
           is_word_of(letters,
                      {"ballot", "response", "study", "list", "ranking", "taster", "juror"});
}

bool speaks_of_items(std::string_view heading) {
    return is_word_of(letters_of(heading),
                      {"item", "alternative", "element", "source", "candidate", "option", "gene",
                       "protein", "symbol", "feature", "product", "entry", "contestant", "team"});
}

bool heads_names(std::string_view heading) {
    return (speaks_of_voters(heading) || speaks_of_items(heading) || lower_case(heading) == "id") &&
           heading.find_first_of(digits) == heading.npos;
}

bool speaks_of_ranks(std::string_view heading) {
    auto const letters = letters_of(heading);
    return column_headed(std::span(&letters, 1), Heading::position) ||
           is_word_of(letters, {"target", "image"}) || letters.starts_with("rank") ||
           heading_has_word(heading, {"rank", "ranks", "ranking", "position", "place"});
}

bool speaks_of_scores(std::string_view heading) {
    return heading_has_word(heading, {"score", "scores", "points", "rating", "stars"}) &&
           !speaks_of_ranks(heading);
}

bool speaks_of_counts(std::string_view heading) {
    return is_among(lower_case(heading), {"count", "counts", "voters", "votes", "ballots",
                                          "frequency", "freq", "weight", "weights", "wt", "wgt"});
}

bool speaks_of_bookkeeping(std::string_view heading) {
    std::vector<std::string> words(1);
    for (char const byte : lower_case(heading)) {
        if (std::string_view(" _-.()").find(byte) == std::string_view::npos) {
            words.back() += byte;
        } else if (!words.back().empty()) {
            words.emplace_back();
        }
    }
    std::erase(words, "");
    auto const is_usual = [](std::string const& word) {
        return speaks_of_counts(word) ||
               is_among(word, {"total",  "totals",   "sum",   "mean",     "average", "avg",
                               "median", "overall",  "final", "points",   "pts",     "score",
                               "rank",   "ranking",  "place", "position",

                               "number", "num",      "of",    "no",       "nr",      "#",
                               "index",  "timestamp"});
    };
    return !words.empty() &&
           (words.back() == "id" || (heading.ends_with("ID") && heads_names(heading)) ||
            std::ranges::all_of(words, is_usual));
}

std::optional<std::size_t> place_in_heading(std::string_view heading) {
    static WordList const nouns = {"rank",  "choice",   "preference", "pref",
                                   "place", "position", "pick"};
    static WordList const ordinals = {"first", "second",  "third",  "fourth", "fifth",
                                      "sixth", "seventh", "eighth", "ninth",  "tenth"};
    auto const letters = letters_of(heading);
    auto const is_noun_after = [&](std::string_view start) {
        return letters.starts_with(start) &&
               (letters == start ||
                is_among(std::string_view(letters).substr(start.size()), nouns));
    };
    auto const rest = heading.substr(std::min(heading.find_first_of(digits), heading.size()));
    if (rest.empty()) {
        auto const* const found = std::ranges::find_if(ordinals, is_noun_after);
        return found == ordinals.end() ? std::nullopt
                                       : std::optional<std::size_t>(found - ordinals.begin() + 1);
    }
    auto const length = std::min(rest.find_first_not_of(digits), rest.size());
    bool const is_place = is_among(letters, nouns) ||
                          std::ranges::any_of(WordList{"st", "nd", "rd", "th"}, is_noun_after);
    return is_place && rest.find_first_of(digits, length) == rest.npos
               ? parse_integer(rest.substr(0, length))
               : std::nullopt;
}

}  // namespace epitome::io
