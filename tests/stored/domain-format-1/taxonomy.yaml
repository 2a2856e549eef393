# Edit this file, then run `opinery report` on the run folder: opinions are placed again in seconds.
# A feature has a name, and may have words (that name or imply it), a description and features of its own.
name: vacuum
features:
- name: price
- name: features
- name: dust bin
- name: battery
- name: app
- name: cleaning
- name: dock
- name: instructions
- name: set up
