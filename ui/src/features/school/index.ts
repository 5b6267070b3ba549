// 保存到学校: projects kept under the user's account, for computers that forget everything.

export { OfferToSave } from "./OfferToSave";
export { SavedList } from "./SavedList";
export { useLocker } from "./useLocker";
export { type School, useSchool } from "./useSchool";
