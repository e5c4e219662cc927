The libraries that Stagecraft ships, each with the licences that its POM names.
The licence and notice files that a jar carries are in the folder of its name beside this file.
<#list dependencyMap as entry>
<#assign library = entry.getKey()>

${library.artifactId}-${library.version}.jar (${library.groupId}<#if library.url??>, ${library.url}</#if>)
<#list library.licenses as license>
    ${(license.name!"")?trim}<#if license.url??>, ${license.url?trim}</#if>
</#list>
</#list>
