#include "correspondences/curies.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

#include <fmt/format.h>

#include "io/files.hpp"

namespace epitome::io {
namespace {

constexpr std::string_view local_names = "urn:epitome:local:";

bool is_letter(unsigned char byte) {
    return std::isalpha(byte) != 0;
}

bool is_word_part(unsigned char byte) {
    return std::isalnum(byte) != 0 || byte == '-' || byte == '.' || byte == '_';
}

std::string percent_encoded(std::string_view name) {
    std::string encoded;
    for (unsigned char const byte : name) {
        encoded += is_word_part(byte) ? std::string(1, byte) : fmt::format("%{:02X}", byte);
    }
    return encoded;
}

std::string percent_decoded(std::string_view text) {
    std::string name;
    for (std::size_t i = 0; i < text.size(); ++i) {
        auto byte = static_cast<unsigned char>(text[i]);
        if (byte == '%' && i + 2 < text.size()) {
            std::from_chars(text.data() + i + 1, text.data() + i + 3, byte, 16);
            i += 2;
        }
        name += static_cast<char>(byte);
    }
    return name;
}

/// Whether `name` can be written as it is where an IRI must stand.
bool is_iri(std::string_view name) {
    auto const is_blank = [](unsigned char byte) { return byte <= ' '; };
    return has_scheme(name) && std::ranges::none_of(name, is_blank) &&
           !name.starts_with(local_names);
}

/// The last word that starts with a letter: "mouse.owl" for http://mouse.owl#.
std::string last_word(std::string_view iri) {
    std::string_view word;
    while (!iri.empty()) {
        std::string_view const next(iri.begin(), std::ranges::find_if_not(iri, is_word_part));
        word = !next.empty() && is_letter(next.front()) ? next : word;
        iri.remove_prefix(std::min(next.size() + 1, iri.size()));
    }
    return std::string(word);
}

}  // namespace

bool has_scheme(std::string_view name) {
    auto const scheme = name.substr(0, name.find(':'));
    return scheme.size() < name.size() && is_letter(name.front()) &&
           std::ranges::all_of(scheme, is_word_part);
}

bool is_unexpanded_curie(std::string_view name) {
    return is_iri(name) && name.find('/') == std::string_view::npos && !name.starts_with("urn:");
}

std::string iri_for_name(std::string_view name) {
    return is_iri(name) ? std::string(name) : std::string(local_names) + percent_encoded(name);
}

std::string reference_for_name(std::string_view name) {
    bool const is_word = !name.starts_with('.') && std::ranges::all_of(name, is_word_part);
    return is_word ? std::string(name) : iri_for_name(name);
}

std::string name_for_iri(std::string iri) {
    if (iri.starts_with(local_names)) {
        if (auto name = percent_decoded(iri.substr(local_names.size())); is_utf8(name)) {
            return name;
        }
    }
    return iri;
}

bool may_begin_local_name(std::string_view start) {
    auto const [own, local] = std::ranges::mismatch(start, local_names);
    return own == start.end() || local == local_names.end();
}

CurieMap const& built_in_prefixes() {
    static CurieMap const prefixes = {{"linkml", "https://w3id.org/linkml/"},
                                      {"owl", "http://www.w3.org/2002/07/owl#"},
                                      {"rdf", "http://www.w3.org/1999/02/22-rdf-syntax-ns#"},
                                      {"rdfs", "http://www.w3.org/2000/01/rdf-schema#"},
                                      {"semapv", "https://w3id.org/semapv/vocab/"},
                                      {"skos", "http://www.w3.org/2004/02/skos/core#"},
                                      {"sssom", "https://w3id.org/sssom/"},
                                      {"xsd", "http://www.w3.org/2001/XMLSchema#"}};
    return prefixes;
}

std::optional<std::string> expand_curie(std::string_view curie, CurieMap const& map) {
    auto const colon = curie.find(':');
    auto const prefix = map.find(curie.substr(0, colon));
    if (colon == std::string_view::npos || prefix == map.end()) {
        return std::nullopt;
    }
    return name_for_iri(prefix->second + std::string(curie.substr(colon + 1)));
}

CurieWriter::CurieWriter(std::map<std::string, std::string> const& known)
    : known_(known.begin(), known.end()), used_(built_in_prefixes()) {
    for (auto const& [name, iri] : used_) {
        name_of_iri_[iri] = known_[iri] = name;
    }
}

std::string CurieWriter::shorten(std::string_view name) {
    if (!is_iri(name)) {
        return fmt::format("{}:{}", prefix_name_for(local_names), percent_encoded(name));
    }
    auto length = name.size();
    while (length > 0 && !known_.contains(name.substr(0, length))) {
        --length;
    }
    length = length > 0 ? length : name.find_last_of("#/:") + 1;
    return fmt::format("{}:{}", prefix_name_for(name.substr(0, length)), name.substr(length));
}

std::string const& CurieWriter::prefix_name_for(std::string_view iri) {
    if (auto const found = name_of_iri_.find(iri); found != name_of_iri_.end()) {
        return found->second;
    }
    auto const given = known_.find(iri);
    auto name = given == known_.end() ? last_word(iri) : given->second;
    while (used_.contains(name)) {
        name += fmt::format("_{}", name_of_iri_.size() - built_in_prefixes().size() + 1);
    }
    used_.emplace(name, iri);
    return name_of_iri_.emplace(iri, name).first->second;
}

CurieMap CurieWriter::declared() const {
    auto own = used_;
    std::erase_if(own, [](auto const& entry) { return built_in_prefixes().contains(entry.first); });
    return own;
}

}  // namespace epitome::io
