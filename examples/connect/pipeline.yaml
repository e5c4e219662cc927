version: 2
name: masked
steps:
  - source: host
    with: {spec: "id:long not null, phone:string, ...others"}
  - stage: filter
    with: {where: phone <> ''}
  - stage: select
    with:
      set: {phone: "'***' || RIGHT(phone, 4)"}
