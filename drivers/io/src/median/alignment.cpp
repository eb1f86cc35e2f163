/// The Alignment format of the Alignment API and the Ontology Alignment Evaluation Initiative.
#include <algorithm>

#include <fmt/format.h>

#include "cells.hpp"
#include "epitome/core/detail/text.hpp"
#include "formats.hpp"
#include "xml.hpp"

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

/// The IRI that a property points to: as a resource, as a node that it holds, or as its text.
std::string iri_of(XmlDocument& xml, pugi::xml_node property) {
    auto iri = xml.attribute(property, "resource");
    if (iri.empty()) {
        iri = xml.attribute(property.first_child(), "about");
    }
    return iri.empty() ? xml.text(property) : iri;
}

/// Empty for one of EDOAL's compound expressions, which is no single element.
std::string entity_of(XmlDocument& xml, pugi::xml_node cell, std::string_view side) {
    auto const entity = child_named(cell, side);
    auto iri = iri_of(xml, entity);
    if (iri.empty() && entity.first_child().first_child().empty()) {
        xml.refuse(cell, fmt::format("this Cell has no {} with an rdf:resource", side));
    }
    return iri;
}

double confidence_of(XmlDocument& xml, pugi::xml_node cell) {
    auto const measure = child_named(cell, "measure");
    auto const text = xml.text(measure);
    auto const value = text.empty() ? 1 : parse_decimal(text);
    if (!value) {
        xml.refuse(measure, fmt::format("the measure {} is not a number", detail::excerpt(text)));
    }
    return *value;
}

void note_ontology(XmlDocument& xml, pugi::xml_node property, std::map<std::string, int>& counts) {
    auto const iri = iri_of(xml, property);
    auto const is_blank = [](unsigned char byte) { return byte <= ' '; };
    if (iri.find(':') != std::string::npos && is_utf8(iri) && std::ranges::none_of(iri, is_blank)) {
        ++counts[iri];
    }
}

std::string commonest(std::map<std::string, int> const& counts, std::string const& fallback) {
    auto const most =
        std::ranges::max_element(counts, {}, [](auto& entry) { return entry.second; });
    return most == counts.end() ? fallback : xml_escaped(most->first);
}

}  // namespace

detail::NamedInput read_alignment(std::string bytes, Path const& path, ReadingNotes& notes) {
    XmlDocument xml(std::move(bytes), path);
    auto const alignments = xml.all("Alignment");
    auto const cells = xml.all("Cell");
    if (alignments.empty() && cells.empty()) {
        throw InputError({path.string()}, "this XML has no Alignment element: it is no alignment");
    }
    for (auto const alignment : alignments) {
        note_ontology(xml, child_named(alignment, "onto1"), notes.vocabulary.source_ontologies);
        note_ontology(xml, child_named(alignment, "onto2"), notes.vocabulary.target_ontologies);
    }
    detail::PairList pairs;
    for (auto const cell : cells) {
        auto const relation = xml.text(child_named(cell, "relation"));
        if (relation.empty() || relation == "=") {
            auto const source = entity_of(xml, cell, "entity1");
            auto const target = entity_of(xml, cell, "entity2");
            if (!source.empty() && !target.empty()) {
                pairs.add({source, target, confidence_of(xml, cell)});
            }
        }
    }
    auto const other_relations = cells.size() - pairs.size();
    return {path.string(), std::move(pairs), other_relations};
}

void check_fits_alignment(detail::NumberedProblem const& problem) {
    auto const is_forbidden = [](unsigned char byte) {
        return byte < ' ' && byte != '\t' && byte != '\n' && byte != '\r';
    };
    for (auto const* names : {&problem.sources, &problem.targets}) {
        for (Element i = 0; !names->are_numbers() && std::cmp_less(i, names->size()); ++i) {
            if (std::ranges::any_of((*names)[i], is_forbidden)) {
                throw InputError(fmt::format("XML cannot hold the control character in the name {}",
                                             detail::excerpt((*names)[i])));
            }
        }
    }
}

void write_alignment(OutputFile& file, WrittenMedian const& median) {
    file.write(fmt::format(head,
                           commonest(median.vocabulary.source_ontologies, "urn:epitome:source"),
                           commonest(median.vocabulary.target_ontologies, "urn:epitome:target")));
    for_each_pair(median, [&](WrittenPair const& pair) {
        file.write(fmt::format(cell_layout, xml_escaped(pair.source), xml_escaped(pair.target),
                               pair.vote_share));
    });
    file.write(tail);
}

}  // namespace epitome::io
