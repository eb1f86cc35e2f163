#include "correspondences/cells/words.hpp"

#include <algorithm>
#include <array>

#include "core/text.hpp"

namespace epitome::io {
namespace {

using Words = std::vector<std::string_view>;

Words const& words_for(Heading heading) {
    static std::array const by_heading = {
        Words{"source", "src", "from", "subject", "entity1", "node1", "id1", "left", "alternative",
              "item", "element"},
        Words{"target", "tgt", "dst", "to", "object", "entity2", "node2", "id2", "right",
              "position", "rank", "image"},
        Words{"confidence", "conf", "score", "measure", "similarity", "weight", "probability"},
        Words{"cost", "distance", "dist", "error", "loss", "pvalue", "rank"},
        Words{"relation", "relationship", "predicate"},
        Words{"votes", "certain"},
        Words{"judge", "voter", "rater", "ranker", "respondent", "participant", "panelist",
              "assessor", "annotator", "reviewer", "expert", "user", "system", "matcher", "tool",
              "method"},
        Words{"rank", "ranking", "position", "pos", "place"},
        Words{"score", "points", "rating", "stars", "votes", "weight", "probability"}};
    return by_heading.at(static_cast<std::size_t>(heading));
}

std::string folded_word(std::string_view cell) {
    auto word = lower_case(cell);
    std::erase_if(word,
                  [](char letter) { return letter == ' ' || letter == '_' || letter == '-'; });
    return word;
}

/// Whether `relation` is one of `words`, apart from a prefix or namespace.
bool is_term_among(std::string_view relation, Words const& words) {
    auto const term = folded_word(relation.substr(relation.find_last_of("#:/.") + 1));
    return std::ranges::find(words, term) != words.end();
}

}  // namespace

std::vector<HeadedColumn> columns_headed(std::span<std::string const> header, Heading heading) {
    static Words const endings = {"",       "id",   "iri",  "uri",   "code",
                                  "entity", "node", "name", "label", "score"};
    std::vector<std::string> cells(header.size());
    std::ranges::transform(header, cells.begin(), folded_word);
    std::vector<HeadedColumn> found;
    for (auto const word : words_for(heading)) {
        for (std::size_t ending = 0; ending < endings.size(); ++ending) {
            auto const wanted = std::string(word).append(endings[ending]);
            for (std::size_t column = 0; column < cells.size(); ++column) {
                if (cells[column] == wanted) {
                    found.push_back({column, ending});
                }
            }
        }
        if (!found.empty()) {
            break;
        }
    }
    return found;
}

std::optional<std::size_t> column_headed(std::span<std::string const> header, Heading heading) {
    auto const found = columns_headed(header, heading);
    return found.empty() ? std::nullopt : std::optional(found.front().column);
}

bool is_headed(std::span<std::string const> header, std::size_t column, Heading heading) {
    return column < header.size() && column_headed(header.subspan(column, 1), heading);
}

bool is_ordinal(std::string_view cell) {
    static Words const endings = {"", ".", "=", "st", "nd", "rd", "th"};
    cell.remove_prefix(cell.find_first_of("#=") == 0 ? 1 : 0);
    auto const digits = std::min(cell.find_first_not_of("0123456789"), cell.size());
    return digits > 0 && std::ranges::count(endings, lower_case(cell.substr(digits))) > 0;
}

bool states_equivalence(std::string_view relation) {
    static Words const words = {"==",
                                "≡",
                                "equal",
                                "equals",
                                "equivalent",
                                "equivalence",
                                "equivalentto",
                                "equivalentclass",
                                "equivalentproperty",
                                "equivrelation",
                                "exact",
                                "exactmatch",
                                "sameas"};
    return relation.empty() || relation == "=" || is_term_among(relation, words);
}

bool is_relation(std::string_view cell) {
    static Words const others = {"<",
                                 ">",
                                 "<=",
                                 ">=",
                                 "!=",
                                 "broadmatch",
                                 "narrowmatch",
                                 "closematch",
                                 "relatedmatch",
                                 "subclassof",
                                 "subpropertyof",
                                 "disjointwith"};
    return !cell.empty() && (states_equivalence(cell) || is_term_among(cell, others));
}

}  // namespace epitome::io
