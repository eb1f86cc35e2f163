/// The Alignment format of the Alignment API and the Ontology Alignment Evaluation Initiative.
#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "core/text.hpp"
#include "correspondences/cells/cells.hpp"
#include "correspondences/cells/words.hpp"
#include "correspondences/curies.hpp"
#include "correspondences/formats.hpp"
#include "correspondences/mappings.hpp"
#include "correspondences/xml.hpp"

namespace epitome::io {
namespace {

constexpr std::string_view head = R"(<?xml version="1.0" encoding="utf-8"?>
<rdf:RDF xmlns="http://knowledgeweb.semanticweb.org/heterogeneity/alignment#"
         xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
  <Alignment>
    <xml>yes</xml>
    <level>0</level>
    <type>??</type>
    <onto1><Ontology rdf:about="{}"/></onto1>
    <onto2><Ontology rdf:about="{}"/></onto2>
)";

constexpr std::string_view cell_layout = R"(    <map>
      <Cell>
        <entity1 rdf:resource="{}"/>
        <entity2 rdf:resource="{}"/>
        <relation>=</relation>
        <measure rdf:datatype="http://www.w3.org/2001/XMLSchema#float">{}</measure>
      </Cell>
    </map>
)";

constexpr std::string_view tail = "  </Alignment>\n</rdf:RDF>\n";

/// `reference` as seen from `base` (RFC 3986, section 5.2).
std::string resolved(std::string_view base, std::string const& reference) {
    base = base.substr(0, base.find('#'));
    if (reference.starts_with('#')) {
        return std::string(base) + reference;
    }
    if (reference.starts_with("//")) {
        return std::string(base.substr(0, base.find(':') + 1)) + reference;
    }
    base = base.substr(0, base.find('?'));
    auto const host = base.find("//");
    auto const site = base.substr(
        0, host == std::string_view::npos ? base.find(':') + 1 : base.find('/', host + 2));
    Path folder = site.size() == base.size() ? "/" : base.substr(site.size());
    auto const path = reference.substr(0, reference.find_first_of("?#"));
    return std::string(site) +
           (path.empty() ? folder : folder.replace_filename(path)).lexically_normal().string() +
           reference.substr(path.size());
}

/// The attribute, resolved against the xml:base around it if there is one. The result may refer to
/// `room`.
std::string_view iri_attribute(XmlNode element, std::string_view name, std::string& room) {
    auto iri = element.attribute(name);
    for (auto node = element; node.may_have_base() && !iri.empty() && !has_scheme(iri);
         node = node.parent()) {
        if (auto const base = node.attribute("base"); has_scheme(base)) {
            iri = room = resolved(base, std::string(iri));
        }
    }
    return iri;
}

/// The IRI that a property points to: as a resource, as a node that it holds, or as its text.
std::string_view iri_of(XmlNode property, std::string& room) {
    auto iri = iri_attribute(property, "resource", room);
    if (iri.empty()) {
        iri = iri_attribute(property.first_child(), "about", room);
    }
    return iri.empty() ? property.text() : iri;
}

/// RDF writes a property as an element or as an attribute.
std::string_view property_of(XmlNode cell, std::string_view name, std::string& room) {
    auto const element = cell.child(name);
    return element.empty() ? cell.attribute(name) : iri_of(element, room);
}

/// Empty for one of EDOAL's compound expressions, which is no single element.
std::string_view entity_of(XmlNode cell, std::string_view side, std::string& room) {
    auto const entity = cell.child(side);
    auto const iri = iri_of(entity, room);
    if (iri.empty() && entity.first_child().first_child().empty() &&
        entity.first_child().text().empty()) {
        cell.refuse(fmt::format("this Cell has no {} with an rdf:resource", side));
    }
    return may_begin_local_name(iri) ? room = name_for_iri(std::string(iri)) : iri;
}

double confidence_of(XmlNode cell) {
    std::string room;
    auto const text = property_of(cell, "measure", room);
    auto const value = text.empty() ? 1 : parse_decimal(text);
    if (!value) {
        auto const measure = cell.child("measure");
        (measure.empty() ? cell : measure)
            .refuse(fmt::format("the measure {} is not a number", excerpt(text)));
    }
    return *value;
}

void add_cell(XmlNode cell, NamedInput& input) {
    std::array<std::string, 3> rooms;
    auto const relation = property_of(cell, "relation", rooms[0]);
    bool const votes = states_equivalence(relation);
    bool const is_needed = votes || relation == "?";
    auto const source = is_needed ? entity_of(cell, "entity1", rooms[1]) : "";
    auto const target = is_needed ? entity_of(cell, "entity2", rooms[2]) : "";
    bool const is_pair = !source.empty() && !target.empty();
    if (is_pair && votes) {
        std::get<PairList>(input.content).add({source, target, confidence_of(cell)});
        return;
    }
    ++input.other_relations;
    if (is_pair) {
        input.undecided.add({source, target});
    }
}

void note_ontology(XmlNode property, std::map<std::string, int>& counts) {
    std::string room;
    auto const iri = iri_of(property, room);
    auto const is_blank = [](unsigned char byte) { return byte <= ' '; };
    if (iri.find(':') != iri.npos && std::ranges::none_of(iri, is_blank)) {
        ++counts[std::string(iri)];
    }
}

std::string commonest(std::map<std::string, int> const& counts, std::string const& fallback) {
    auto const most =
        std::ranges::max_element(counts, {}, [](auto& entry) { return entry.second; });
    return most == counts.end() ? fallback : xml_escaped(most->first);
}

}  // namespace

Inputs read_alignment(InputFile& file, ReadingNotes& notes) {
    NamedInput input{file.path.string()};
    auto& pairs = std::get<PairList>(input.content);
    pairs.share_names(notes.names);
    XmlDocument const xml(file.bytes, file.path,
                          {"Cell", [&](XmlNode cell) { add_cell(cell, input); }, file.held});
    auto const alignments = xml.all("Alignment");
    if (alignments.empty() && pairs.size() + input.other_relations == 0) {
        throw InputError({input.name}, "this XML has no Alignment element: it is no alignment");
    }
    for (auto const alignment : alignments) {
        auto const [first, second] =
            notes.swaps_sides ? std::pair("onto2", "onto1") : std::pair("onto1", "onto2");
        note_ontology(alignment.child(first), notes.vocabulary.source_ontologies);
        note_ontology(alignment.child(second), notes.vocabulary.target_ontologies);
    }
    return only(std::move(input));
}

void write_alignment(OutputFile& file, WrittenMappings const& mappings) {
    file.write(fmt::format(head,
                           commonest(mappings.vocabulary.source_ontologies, "urn:epitome:source"),
                           commonest(mappings.vocabulary.target_ontologies, "urn:epitome:target")));
    file.write(fmt::format("    <!-- urn:epitome:{} -->\n", mappings.job));
    mappings.for_each([&](WrittenMapping const& pair) {
        if (pair.is_negated) {
            return;
        }
        file.write(fmt::format(cell_layout, xml_escaped(reference_for_name(pair.source)),
                               xml_escaped(reference_for_name(pair.target)), pair.confidence));
    });
    file.write(tail);
}

}  // namespace epitome::io
